"""Where in a frame a model saw a lesion, from its stored weights and the frame's features."""

import numpy as np
from safetensors.numpy import load_file

from endoloop.capsule.reader.tables import ReadingRow
from endoloop.capsule.similar.schemas import HeatMap
from endoloop.capsule.similar.service import require_assistable
from endoloop.kit import keys
from endoloop.kit.db import Transaction
from endoloop.kit.errors import ConflictError
from endoloop.kit.storage import StoredFile
from endoloop.methods.patches import Features, has_patches, patch_scores


def heat_map(db: Transaction, reading: ReadingRow, frame: int) -> HeatMap:
    require_assistable(db, reading.video, frame)
    if (model := reading.model) is None or model.encoder_version is None:
        raise ConflictError("No model has read this study yet.")
    try:
        with db.storage.open(keys.features(reading.video_id, model.encoder_version)) as stored:
            features = _row_of(stored, frame)
    except FileNotFoundError:
        raise ConflictError("The heat map comes once the whole study is encoded.") from None
    if not has_patches(features):
        raise ConflictError(
            f"Model {model.version} scores only whole pictures: it has no heat map."
        )
    weights = load_file(db.storage.path(keys.weights(model.id)))
    return HeatMap(scores=patch_scores(weights, features)[0].round(2).tolist())


def _row_of(stored: StoredFile, frame: int) -> Features:
    """(1, width). A study's features run to gigabytes."""
    np.lib.format.read_magic(stored)
    (_frames, width), _order, dtype = np.lib.format.read_array_header_1_0(stored)
    row_bytes = width * dtype.itemsize
    return np.frombuffer(stored.read_at(stored.tell() + frame * row_bytes, row_bytes), dtype)[None]
