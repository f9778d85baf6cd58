"""The encoders that Settings offers by name."""

from pathlib import PurePath

from endoloop.methods.encoders import DINOV2_SMALL, RESNET_50

KNOWN = {
    DINOV2_SMALL: ("DINOv2-S", "The default."),
    "vit_base_patch14_reg4_dinov2.lvd142m": ("DINOv2-B", "Larger, for a GPU: four times the work."),
    RESNET_50: ("ResNet-50", "Trained on ImageNet."),
}


def label_of(name: str) -> str:
    return KNOWN[name][0] if name in KNOWN else PurePath(name).name or name
