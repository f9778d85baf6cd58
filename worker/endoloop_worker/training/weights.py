"""A timm model on its way into fine-tuning, and out into a folder."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from timm.models import save_for_hf
from torch import nn

from endoloop.kit.storage import flush_to_disk
from endoloop.media.pictures import Size
from endoloop_worker.encoders.weights import CONFIG, WEIGHTS, load_pretrained


def load_without_classifier(encoder: str) -> Any:
    timm_model: Any = load_pretrained(encoder)
    timm_model.reset_classifier(0)
    return timm_model.eval()


def write_encoder(encoder: str, trained: nn.Module, size: Size, out: Path) -> None:
    """The pretrained classifier goes back on: without one, timm would not miss a lost weight."""
    whole: Any = load_pretrained(encoder)
    whole.load_state_dict(trained.state_dict(), strict=False)
    source = Path(encoder).expanduser() / CONFIG
    shape = json.loads(source.read_bytes()).get("model_args") if source.is_file() else None
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix="unfinished-") as folder:
        draft = Path(folder)
        save_for_hf(whole, folder, model_args=shape, safe_serialization=True)
        config = json.loads((draft / CONFIG).read_bytes())
        config["pretrained_cfg"]["input_size"] = [3, size.height, size.width]
        (draft / CONFIG).write_text(json.dumps(config, indent=2), encoding="utf-8")
        for name in (CONFIG, WEIGHTS):
            flush_to_disk(draft / name)
            (draft / name).replace(out / name)
