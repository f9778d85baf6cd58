"""The one checkpoint of a run, which only the same run takes up again."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from endoloop.kit.storage import flush_to_disk
from endoloop_worker.training.recipe import Recipe
from endoloop_worker.training.schedule import Schedule

CHECKPOINT_FILE = "checkpoint.pt"


class Checkpoint:
    """Make it before training: the starting weights are part of what names a run."""

    def __init__(self, folder: Path, recipe: Recipe, schedule: Schedule) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / CHECKPOINT_FILE
        self._run = _name_of_run(recipe, schedule)

    def load(self) -> dict[str, Any] | None:
        if not self._path.exists():
            return None
        saved = torch.load(self._path, map_location="cpu", weights_only=True)
        return saved["state"] if saved["run"] == self._run else None

    def save(self, state: dict[str, Any]) -> None:
        draft = self._path.with_suffix(".unfinished")
        with draft.open("wb") as file:
            torch.save({"run": self._run, "state": state}, file)
        flush_to_disk(draft)
        draft.replace(self._path)


def _name_of_run(recipe: Recipe, schedule: Schedule) -> str:
    """Packs go by their sizes, so that a data folder may be moved."""
    batches, config = recipe.batches, recipe.timm_model.pretrained_cfg
    settings = (
        replace(schedule, checkpoint_seconds=0),
        (batches.size, batches.draw(0).samples.shape, config["mean"], config["std"]),
        [pack.stat().st_size for pack in batches.packs],
    )
    digest = hashlib.sha256(repr(settings).encode())
    for labels in batches.labels():
        digest.update(labels.tobytes())
    for name, tensor in recipe.network.state_dict().items():
        digest.update(name.encode() + tensor.numpy().tobytes())
    return digest.hexdigest()
