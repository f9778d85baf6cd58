import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from endoloop.kit.errors import InputError
from endoloop.media.packs import write_pack
from endoloop.media.pictures import Size, encode_picture
from endoloop.methods.encoders import COLOURS_AND_TEXTURES, LAST_LAYER
from endoloop_worker.capsule.encoder import DEFAULT_SPEC, EVERY_PATCH
from endoloop_worker.capsule.finetuning import Segments, capsule_recipe, finetune_on_studies
from endoloop_worker.training.examples import StudyStills
from endoloop_worker.training.schedule import Schedule
from tests.support.tiny_encoder import write_tiny_encoder, write_tiny_vit


@pytest.fixture
def study(tmp_path):
    """Of 40 segments, the seventh is abnormal and the last unlabelled."""
    with write_pack(tmp_path / "stills.pack") as add:
        for picture in np.random.default_rng(0).integers(256, size=(200, 16, 16, 3), dtype="B"):
            add(encode_picture(picture))
    labels = np.zeros(40, np.int8)
    labels[6], labels[-1] = 1, -1
    return StudyStills(tmp_path / "stills.pack", np.arange(0, 201, 5), labels)


@pytest.mark.parametrize(
    ("write", "pooling", "expected"),
    [
        (write_tiny_vit, EVERY_PATCH, {"blocks.1", "blocks.2"}),
        (write_tiny_encoder, COLOURS_AND_TEXTURES, {"layer1.0", "layer2.0"}),
        (write_tiny_encoder, LAST_LAYER, {f"layer{number}.0" for number in (1, 2, 3, 4)}),
    ],
)
def test_which_blocks_learn(write, pooling, expected, study, tmp_path):
    source, out = write(tmp_path / "source"), tmp_path / "out"
    spec = DEFAULT_SPEC.but(name=str(source), pooling=pooling, size=(32, 32))
    finetune_on_studies(spec, [study], Schedule(most_steps=3), checkpoints=tmp_path, out=out)
    before, after = (load_file(folder / "model.safetensors") for folder in (source, out))
    moved = {name for name in after if not torch.equal(before[name], after[name])}
    blocks = {".".join(name.split(".")[:2]) for name in moved}
    assert {each for each in blocks if each.startswith(("blocks", "layer"))} == expected


def test_the_one_abnormal_segment_fills_half_of_each_step_whole(study):
    segments = Segments([study], Size(16, 16), seed=0)
    for _, samples, targets in map(segments.draw, range(20)):
        abnormal = targets[..., 1] == 1
        assert samples[abnormal].tolist() == [30, 31, 32, 33, 34] * 3
        assert not set(samples[~abnormal] // 5) & {6, 39}


@pytest.mark.parametrize("length", [1, 64])
def test_the_frames_trained_on_are_bounded_however_long_the_segments(tiny_encoder, study, length):
    large = StudyStills(study.stills, np.arange(10**4 + 1) * length, np.arange(10**4) % 2)
    recipe = capsule_recipe(DEFAULT_SPEC.but(name=str(tiny_encoder)), [large], Schedule())
    assert recipe.steps * recipe.batches.draw(0).samples.size == 25_600


def test_labels_of_one_kind_are_refused(study):
    study.labels[6] = -1
    with pytest.raises(InputError, match="0 abnormal and 38 normal"):
        Segments([study], Size(16, 16), seed=0)
