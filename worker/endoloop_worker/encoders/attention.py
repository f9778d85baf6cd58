"""A ViT's blocks rearranged to do less work for the same result."""

from collections.abc import Mapping
from typing import Any

from timm.layers.attention import Attention
from timm.models.vision_transformer import Block, VisionTransformer
from torch import Tensor, nn
from torch.nn import functional

from endoloop_worker.encoders.backbone import Backbone, sharing_weights


def rearranged(
    network: nn.Module, codes: Mapping[str, Tensor], vector_only: bool
) -> tuple[nn.Module, dict[str, Tensor]]:
    """A copy, and the int8 codes for its layers. With `vector_only` its patches may be empty."""
    copy, renamed = sharing_weights(network), dict(codes)
    for name, module in list(copy.named_modules()):
        if type(module) is Block and _is_plain(module.attn):
            copy.set_submodule(name, _Block(module))
            if (code := renamed.pop(f"{name}.attn.qkv", None)) is not None:
                renamed |= {f"{name}.attn.{part}": code for part in "qkv"}
    for backbone in copy.modules():
        if vector_only and isinstance(backbone, Backbone) and _ends_in_class_token(backbone):
            backbone.model.blocks[-1].queries = 1
    return copy, renamed


def _is_plain(attention: nn.Module) -> bool:
    extras = {name for name, part in attention.named_children() if list(part.parameters())}
    return type(attention) is Attention and extras == {"qkv", "proj"}


def _ends_in_class_token(backbone: Backbone) -> bool:
    model = backbone.model
    is_whole_vit = type(model) is VisionTransformer and backbone.layer is None
    return is_whole_vit and model.global_pool == "token" and type(model.blocks[-1]) is _Block


class _Block(nn.Module):
    """Apart, queries, keys and values need no copying out of one matrix."""

    def __init__(self, block: Any) -> None:
        super().__init__()
        self.norm1, self.ls1, self.norm2 = block.norm1, block.ls1, block.norm2
        self.mlp, self.ls2 = block.mlp, block.ls2
        parts = {name: _third(block.attn.qkv, place) for place, name in enumerate("qkv")}
        self.attn = nn.ModuleDict(parts | {"proj": block.attn.proj})
        self.heads: int = block.attn.num_heads
        self.queries: int | None = None
        """How many of the first tokens are computed; None is all."""

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.norm1(tokens)
        asking = normed
        if self.queries:
            tokens, asking = tokens[:, : self.queries], normed[:, : self.queries]
        queries, keys, values = (
            self.attn[part](inputs).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part, inputs in zip("qkv", (asking, normed, normed), strict=True)
        )
        attended = functional.scaled_dot_product_attention(queries, keys, values)
        tokens = tokens + self.ls1(self.attn["proj"](attended.transpose(1, 2).flatten(2)))
        result: Tensor = tokens + self.ls2(self.mlp(self.norm2(tokens)))
        return result


def _third(whole: nn.Linear, place: int) -> nn.Linear:
    part = nn.Linear(whole.in_features, whole.out_features // 3, bias=False, device="meta")
    for name, values in whole.named_parameters():
        setattr(part, name, nn.Parameter(values.chunk(3)[place], requires_grad=False))
    return part
