"""Where a network runs: compiled by OpenVINO on a CPU, or as it is in PyTorch."""

import os
import threading
from collections.abc import Callable
from contextlib import nullcontext
from queue import Empty, SimpleQueue
from typing import Any

import torch
from torch import Tensor, nn

from endoloop_worker.encoders.conversion import openvino
from endoloop_worker.encoders.streams import MOST_STREAMS

Run = Callable[[Tensor], tuple[Tensor, ...]]
"""Bytes (pictures, height, width, 3) on the CPU -> the network's outputs, in float32."""


class InTorch:
    def __init__(self, network: nn.Module, device: torch.device, float_type: torch.dtype) -> None:
        self._network, self._device, self._float_type = network.to(device), device, float_type
        # A GPU queues work anyway. Taking turns, streams hold one batch's activations, not many.
        self._turn = threading.Lock() if device.type == "cuda" else nullcontext()

    def __call__(self, pictures: Tensor) -> tuple[Tensor, ...]:
        if self._device.type == "cuda":
            pictures = pictures.pin_memory().to(self._device, non_blocking=True)
        mixed = self._float_type != torch.float32
        cast = torch.autocast(self._device.type, self._float_type if mixed else None, enabled=mixed)
        with self._turn, cast:
            return tuple(each.float() for each in self._network(pictures))


class Compiled:
    """One picture at a time, on one core for each calling thread: that keeps it all in cache."""

    def __init__(self, model: Any, float_type: torch.dtype) -> None:
        cores = min(os.cpu_count() or 1, MOST_STREAMS)
        options = {
            "INFERENCE_PRECISION_HINT": "bf16" if float_type == torch.bfloat16 else "f32",
            "NUM_STREAMS": cores,
            "INFERENCE_NUM_THREADS": cores,
            "ENABLE_HYPER_THREADING": True,
            "ENABLE_CPU_PINNING": False,  # Other jobs share the cores.
        }
        self._model = openvino().Core().compile_model(model, "CPU", options)
        self._idle: SimpleQueue[Any] = SimpleQueue()
        # OpenVINO's first inference sets up statics while it lets go of Python's lock. A second
        # thread would wait for those while holding that lock, and the process would hang.
        self(torch.zeros(*self._model.input().shape, dtype=torch.uint8))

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
