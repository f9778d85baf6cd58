"""Layers in 8-bit integers, written as the PyTorch that a runtime turns into integer kernels.

A few channels of a ViT are a hundred times larger than the rest, so each input channel has its
own step, which is folded into the weights (as in SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from endoloop_worker.encoders.backbone import sharing_weights

Layer = nn.Linear | nn.Conv2d

_HEADROOM = 1.25  # for frames that excite a channel more than the measured ones did


def integer_layers(network: nn.Module) -> dict[str, Layer]:
    """The first convolution and grouped ones lose much in integers, and gain little."""
    return {
        name: layer
        for name, layer in network.named_modules()
        if type(layer) is nn.Linear
        or (type(layer) is nn.Conv2d and layer.in_channels > 3 and layer.groups == 1)
    }


def choose_code(layer: Layer, low: Tensor, high: Tensor, mean: Tensor, spread: Tensor) -> Tensor:
    """(3, channels): the step of each input channel, the byte that stands for 0, and the mean.

    Coarse steps add noise to the inputs, and uneven ones to the weights: this minimises the sum.
    """
    low, high = low.clamp(max=0), high.clamp(min=0)
    if isinstance(layer, nn.Conv2d) and low.min() < 0:  # Padding needs one zero for all channels.
        high = torch.maximum(high, -low)
        low = -high
    span = (high - low).clamp(min=1e-6)
    # Other footage wakes channels that were quiet here, so each gets room towards the loud ones.
    room = (span.clamp(min=span.mean()) * span.quantile(0.99)).sqrt()
    finest = torch.maximum(span, room) * _HEADROOM / 255
    weights = layer.weight.reshape(*layer.weight.shape[:2], -1)
    peaks, energy = weights.abs().amax(2), weights.square().mean(2).sum(0).clamp(min=1e-12)
    variance = spread.square().clamp(min=spread.square().mean().item() / 10 + 1e-12)
    balanced = (variance / energy) ** 0.25
    balanced *= (finest / balanced).median()

    def noise(step: Tensor) -> float:
        of_weights = ((peaks * step).amax(1) / 127).square().sum() * (variance / step**2).sum()
        return float(of_weights + energy @ step**2)

    step = min((torch.maximum(finest, balanced * 1.5**power) for power in range(-1, 9)), key=noise)
    downwards = -low.mean() / span.mean()
    zero = (-low / step + downwards * (255 - span / step)).round()
    if isinstance(layer, nn.Conv2d):
        zero = torch.full_like(zero, 128 if low.min() < 0 else 0)
    return torch.stack([step, zero, mean])


def quantised(network: nn.Module, codes: Mapping[str, Tensor], weight_bits: int) -> nn.Module:
    copy = sharing_weights(network)
    for name, layer in integer_layers(copy).items():
        if name in codes:
            copy.set_submodule(name, _IntegerLayer(layer, codes[name], weight_bits))
    return copy


class _IntegerLayer(nn.Module):
    integers: Tensor
    scales: Tensor
    bias: Tensor
    gain: Tensor
    zero: Tensor

    def __init__(self, layer: Layer, code: Tensor, weight_bits: int) -> None:
        super().__init__()
        step, zero, mean = code
        channels = (-1, *[1] * (layer.weight.ndim - 2))
        self._convolve: Callable[[Tensor, Tensor, Tensor], Tensor] | None = None
        self._lowest = 0
        if isinstance(layer, nn.Conv2d):
            self._convolve, self._lowest = layer._conv_forward, -int(zero[0])
            zero = torch.zeros_like(zero)
        weight = layer.weight * step.view(channels)
        peaks = weight.abs().amax(tuple(range(1, weight.ndim)), keepdim=True).clamp(min=1e-12)
        scales = peaks / (2 ** (weight_bits - 1) - 1)
        integers = (weight / scales).round()
        # The bias takes back the zeros, and what rounding the weights does to the mean input.
        exact = weight * (mean / step).view(channels)
        rounded = integers * scales * (mean / step + zero).view(channels)
        bias = (exact - rounded).flatten(1).sum(1) + (0 if layer.bias is None else layer.bias)
        if isinstance(layer, nn.Linear) and weight_bits < 8:
            self._convolve = _linear_as_convolution
            integers, scales = integers[:, :, None, None], scales[:, :, None, None]
        self.register_buffer("integers", integers.to(torch.int8))
        self.register_buffer("scales", scales)
        self.register_buffer("bias", bias)
        self.register_buffer("gain", 1 / step.view(channels))
        self.register_buffer("zero", zero.view(channels))

    def forward(self, inputs: Tensor) -> Tensor:
        scaled = inputs * self.gain + self.zero
        rounded = torch.fake_quantize_per_tensor_affine(
            scaled, 1.0, 0, self._lowest, self._lowest + 255
        )
        compute = self._convolve or functional.linear
        return compute(rounded, self.integers.float() * self.scales, self.bias)


def _linear_as_convolution(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Without VNNI, OpenVINO's integer convolution is twice as quick as its matrix product."""
    *leading, channels = map(int, inputs.shape)
    row = inputs.reshape(1, 1, -1, channels).permute(0, 3, 1, 2)
    return functional.conv2d(row, weight, bias).permute(0, 2, 3, 1).reshape(*leading, -1)
