"""What this machine computes fastest on."""

import logging
import os
import platform
import warnings
from functools import cache

import torch

from endoloop.kit.settings import Precision

logger = logging.getLogger(__name__)


@cache
def best_device() -> torch.device:
    """PyTorch calls a GPU available even if it has no code for it, so a sum is tried."""
    with warnings.catch_warnings(record=True, action="always") as complaints:
        try:
            if torch.cuda.is_available():
                torch.ones(1, device="cuda").add(1).item()
                return torch.device("cuda")
            is_unusable = bool(complaints)  # Of a driver that is too old.
        except (RuntimeError, torch.cuda.DeferredCudaCallError):
            is_unusable = True
    if is_unusable:
        logger.warning(
            "This build of PyTorch cannot run this machine's GPU, so the CPU is used. "
            "Install a build that supports the GPU and its driver."
        )
    return torch.device("cpu")


def native_precisions(device: torch.device) -> list[Precision]:
    """Those that it has quick kernels for. Emulated, bfloat16 is several times slower."""
    if device.type == "cuda":
        bfloat16, int8 = torch.cuda.is_bf16_supported(including_emulation=False), False
    else:
        bfloat16, int8 = torch.cpu._is_avx512_bf16_supported(), platform.machine() == "x86_64"
    has: dict[Precision, bool] = {"float32": True, "bfloat16": bfloat16, "int8": int8}
    return [precision for precision, is_native in has.items() if is_native]


def best_precision(device: torch.device) -> torch.dtype:
    """The quicker of the floating-point ones."""
    return torch.bfloat16 if "bfloat16" in native_precisions(device) else torch.float32


def choose_precision(wanted: Precision, device: torch.device) -> Precision:
    """For an encoder without a calibration."""
    if wanted == "auto":
        return "bfloat16" if "bfloat16" in native_precisions(device) else "float32"
    return wanted


def weight_bits() -> int:
    """Without VNNI, a CPU adds pairs of products in 16 bits, which 8-bit weights overflow."""
    is_capped = "ONEDNN_MAX_CPU_ISA" in os.environ
    return 8 if torch.cpu._is_vnni_supported() and not is_capped else 7
