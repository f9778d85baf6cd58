"""A timm model on its way into fine-tuning, and out into a folder."""

from pathlib import Path
from typing import Any

from endoloop.media.pictures import Size
from endoloop_worker.encoders.weights import load_pretrained, write_folder


def load_without_classifier(encoder: str) -> Any:
    return load_pretrained(encoder)


def write_encoder(encoder: str, trained: Any, size: Size, out: Path) -> None:
    trained.pretrained_cfg["input_size"] = (3, size.height, size.width)
    write_folder(trained, out)
