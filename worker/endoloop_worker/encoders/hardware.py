"""What this machine computes fastest on."""

import torch

from endoloop.kit.errors import InputError
from endoloop.kit.settings import Precision


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def native_precisions(device: torch.device) -> list[Precision]:
    """Emulated, bfloat16 is several times slower. Without VNNI, sums of int8 products overflow."""
    if device.type == "cuda":
        bfloat16, int8 = torch.cuda.is_bf16_supported(including_emulation=False), False
    else:
        bfloat16, int8 = torch.cpu._is_avx512_bf16_supported(), torch.cpu._is_vnni_supported()
    has: dict[Precision, bool] = {"float32": True, "bfloat16": bfloat16, "int8": int8}
    return [precision for precision, is_native in has.items() if is_native]


def best_precision(device: torch.device) -> torch.dtype:
    """The quicker of the floating-point ones."""
    return torch.bfloat16 if "bfloat16" in native_precisions(device) else torch.float32


def choose_precision(wanted: Precision, device: torch.device) -> Precision:
    """Emulated bfloat16 is allowed: it lets a worker read the features of newer ones."""
    native = native_precisions(device)
    if wanted == "int8" and wanted not in native:
        raise InputError(
            "int8 needs a CPU with AVX-512 VNNI, and no GPU in use. Set ENDOLOOP_PRECISION to auto."
        )
    if wanted == "auto":
        return "bfloat16" if "bfloat16" in native else "float32"
    return wanted
