"""Where a network runs: compiled by OpenVINO on a CPU, or as it is in PyTorch."""

import os
import sys
import warnings
from collections.abc import Callable
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

import torch
from torch import Tensor, nn

from endoloop.media.pictures import Size
from endoloop_worker.encoders.streams import MOST_STREAMS

Run = Callable[[Tensor], tuple[Tensor, ...]]
"""Bytes (pictures, height, width, 3) on the CPU -> the network's outputs, in float32."""


class InTorch:
    def __init__(self, network: nn.Module, device: torch.device, float_type: torch.dtype) -> None:
        self._network, self._device, self._float_type = network.to(device), device, float_type

    def __call__(self, pictures: Tensor) -> tuple[Tensor, ...]:
        if self._device.type == "cuda":
            pictures = pictures.pin_memory().to(self._device, non_blocking=True)
        mixed = self._float_type != torch.float32
        with torch.autocast(self._device.type, self._float_type if mixed else None, enabled=mixed):
            return tuple(each.float() for each in self._network(pictures))


class Compiled:
    """One picture at a time, on one core for each calling thread: that keeps it all in cache."""

    def __init__(self, network: nn.Module, size: Size, float_type: torch.dtype) -> None:
        openvino = _openvino()
        example = torch.zeros(1, size.height, size.width, 3, dtype=torch.uint8)
        with warnings.catch_warnings(action="ignore"):  # Tracing warns of every fixed shape.
            model = openvino.convert_model(
                network, example_input=example, input=[(list(example.shape), openvino.Type.u8)]
            )
        cores = min(os.cpu_count() or 1, MOST_STREAMS)
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if float_type == torch.bfloat16 else "f32",
            "NUM_STREAMS": cores,
            "INFERENCE_NUM_THREADS": cores,
            "ENABLE_HYPER_THREADING": True,
            "ENABLE_CPU_PINNING": False,  # Other jobs share the cores.
        }
        self._model = openvino.Core().compile_model(model, "CPU", options)
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def __call__(self, pictures: Tensor) -> tuple[Tensor, ...]:
        try:
            request = self._idle.get_nowait()
        except Empty:
            request = self._model.create_infer_request()
        results = [request.infer(each[None]).to_tuple() for each in pictures.numpy()]
        self._idle.put(request)
        return tuple(
            torch.cat(list(map(torch.from_numpy, each))) for each in zip(*results, strict=True)
        )


@cache
def _openvino() -> Any:
    # On import it reports to Intel, unless the package that does so is missing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    return openvino
