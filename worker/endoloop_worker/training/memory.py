"""How many pictures fit through a network at once."""

from collections.abc import Callable

import torch
from torch import Tensor

# Linux kills a process that takes too much, without an error to recover from. This leaves
# ResNet-50, its optimiser and the allocator's slack under 3 GB.
_CPU_ACTIVATION_BYTES = 900_000_000

# The CPU's allocator and NVIDIA's libraries raise a plain RuntimeError.
_SYMPTOMS = ("can't allocate memory", "out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED")


def is_out_of_memory(error: Exception) -> bool:
    typed = isinstance(error, MemoryError | torch.OutOfMemoryError)
    return typed or any(symptom in str(error) for symptom in _SYMPTOMS)


def pictures_that_fit_a_cpu(encode: Callable[[Tensor], Tensor], picture: Tensor) -> int:
    """`picture` is (3, height, width). Weights are kept once, so one more picture tells."""
    one, two = (_bytes_kept(encode, torch.stack([picture] * count)) for count in (1, 2))
    return max(1, _CPU_ACTIVATION_BYTES // (two - one))


def _bytes_kept(encode: Callable[[Tensor], Tensor], pictures: Tensor) -> int:
    """What a forward pass saves for the backward pass."""
    kept: dict[int, torch.UntypedStorage] = {}

    def keep(tensor: Tensor) -> None:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda _: pictures):
        encode(pictures)
    return sum(storage.nbytes() for storage in kept.values())
