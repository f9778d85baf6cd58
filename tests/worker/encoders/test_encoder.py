import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from endoloop.kit.errors import EndoloopError, InputError
from endoloop.media.ingest import STILLS, ingest
from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop_worker.encoders import weights
from endoloop_worker.encoders.calibration import calibrate
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills
from endoloop_worker.simulation.cache import cached_features
from tests.support.footage import numbered_pictures, write_frames, write_video
from tests.support.tiny_encoder import write_tiny_encoder, write_tiny_vit


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return Encoder(EncoderSpec(name=str(tiny_encoder)))


def cosines(first, second):
    return torch.cosine_similarity(torch.tensor(first).float(), torch.tensor(second).float())


def test_the_whole_picture_counts_and_its_batch_does_not(encoder):
    plain = np.full((90, 320, 3), 128, np.uint8)
    marked = plain.copy()
    marked[:, :10] = (255, 0, 0)
    features = encoder.encode([plain, marked, np.zeros((5, 7, 3), np.uint8)])
    assert (features.shape, features.dtype) == ((3, encoder.width), np.float16)
    assert not np.array_equal(features[0], features[1])
    np.testing.assert_allclose(encoder.encode([marked])[0], features[1], rtol=0.02, atol=1e-4)


def test_the_version_follows_weights_and_precision_not_the_folder(encoder, tmp_path):
    copy = str(write_tiny_encoder(tmp_path / "copy"))
    assert Encoder(EncoderSpec(name=copy)).version == encoder.version
    assert (
        Encoder(EncoderSpec(name=str(write_tiny_encoder(tmp_path, seed=1)))).version
        != encoder.version
    )
    versions = {
        Encoder(EncoderSpec(name=copy, precision=each)).version for each in ("float32", "bfloat16")
    }
    assert len(versions) == 2
    assert encoder.version in versions


@pytest.mark.parametrize("layer", [None, 3])
def test_a_vit_sees_each_picture_in_its_own_shape(tmp_path, layer):
    encoder = Encoder(EncoderSpec(name=str(write_tiny_vit(tmp_path)), patches=252, layer=layer))
    wide, square = np.zeros((1080, 1920, 3), np.uint8), np.full((50, 50, 3), 200, np.uint8)
    assert encoder.output([wide]).patches.shape == (1, 12, 21, 32)
    assert encoder.output([square]).patches.shape == (1, 16, 15, 32)
    apart = np.concatenate([encoder.encode([each]) for each in (wide, square, wide)])
    np.testing.assert_array_equal(encoder.encode([wide, square, wide]), apart)


@pytest.mark.parametrize("write", [write_tiny_encoder, write_tiny_vit])
def test_a_saved_encoder_keeps_its_version(write, tmp_path):
    spec = EncoderSpec(name=str(write(tmp_path / "first")), patches=20, layer=2)
    assert Encoder(weights.save_encoder(spec, tmp_path / "copy")).version == Encoder(spec).version


def test_missing_weights_are_never_made_up(tmp_path):
    file = write_tiny_encoder(tmp_path) / "model.safetensors"
    partial = {name: each.clone() for name, each in load_file(file).items() if "layer2" not in name}
    save_file(partial, file)
    with pytest.raises(InputError, match=r"Missing: layer2\.0\."):
        Encoder(EncoderSpec(name=str(tmp_path)))
    file.write_text("cut short")
    with pytest.raises(InputError, match="not a readable file"):
        Encoder(EncoderSpec(name=str(tmp_path)))
    file.unlink()
    with pytest.raises(InputError, match=r"lacks model\.safetensors"):
        Encoder(EncoderSpec(name=str(tmp_path)))


@pytest.mark.parametrize("name", ["resnet5O", "resnet50.nothing", "/no/such/folder"])
def test_an_unknown_encoder_is_named(name):
    with pytest.raises(InputError, match="neither a folder nor"):
        Encoder(EncoderSpec(name=name))


@pytest.fixture
def cut_off_hub(monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    return lambda: monkeypatch.setattr(weights, "hf_hub_download", unreachable)


def test_without_the_hub_the_message_says_what_to_do(cut_off_hub, monkeypatch):
    cut_off_hub()
    monkeypatch.setattr(weights, "try_to_load_from_cache", lambda *_, **__: None)
    with pytest.raises(EndoloopError, match=r"timm/resnet50.*Settings, or with --encoder"):
        Encoder(EncoderSpec(name=RESNET_50))


def test_features_are_cached_by_content_and_rate(encoder, tmp_path):
    def encode(source, rate):
        steps = []
        index, features = cached_features(source, encoder, rate, tmp_path / "cache", steps.append)
        assert features.shape == (len(index.samples), encoder.width)
        return len(features), "cached" if steps == [1] else "encoded"

    video = write_video(tmp_path / "a.mp4", numbered_pictures(20), fps=10)
    assert encode(video, 1) == (2, "encoded")
    assert encode(shutil.copy(video, tmp_path / "b.mp4"), 1.0) == (2, "cached")
    assert encode(video, None) == (20, "encoded")
    assert encode(write_video(video, numbered_pictures(30), fps=10), 1) == (3, "encoded")


def test_each_row_of_features_is_its_own_frame(encoder, tmp_path):
    pictures = numbered_pictures(19)
    folder = write_frames(tmp_path / "frames", pictures)
    _, features = cached_features(folder, encoder, None, tmp_path / "cache")
    distances = torch.cdist(
        torch.tensor(features).float(), torch.tensor(encoder.encode(pictures)).float()
    )
    assert distances.argmin(1).tolist() == list(range(19))


def test_stretches_of_a_pack_join_up_to_the_whole(encoder, tmp_path):
    ingest(write_frames(tmp_path / "frames", numbered_pictures(19)), tmp_path, sample_rate=None)

    def encode(samples):
        encode_stills(encoder, tmp_path / STILLS, tmp_path / "out.npy", samples=samples)
        return np.load(tmp_path / "out.npy")

    stretches = [encode(range(start, start + 16)) for start in (0, 16, 32)]
    assert [len(each) for each in stretches] == [16, 3, 0]
    np.testing.assert_array_equal(np.concatenate(stretches), encode(None))


def test_resnet50_gives_timms_own_features_on_real_frames(
    sample_data, tmp_path, cut_off_hub, caplog
):
    reference = weights.load_pretrained(RESNET_50).eval()
    cut_off_hub()  # The weights are cached by now, and must load without it.
    video = sample_data / "cholec80/videos/video04.mp4"
    ingest(video, tmp_path, sample_rate=0.005, playable=False)
    with Pack(tmp_path / STILLS) as pack:
        pictures = [decode_picture(pack[sample])[:224, :224] for sample in range(len(pack))]
    batch = (np.stack(pictures) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.no_grad():
        maps = reference.forward_features(torch.tensor(batch).float().permute(0, 3, 1, 2))
    least_cosines = {"float32": 0.9999, "auto": 0.98}
    for precision in least_cosines:
        spec = EncoderSpec(name=RESNET_50, precision=precision)
        encoder = Encoder(spec, calibrate(spec, tmp_path / STILLS))
        features = encoder.encode(pictures)
        assert encoder.spec.precision == precision.replace("auto", "int8")
        assert not caplog.records
        assert features.shape == (8, 2048)
        assert cosines(features, maps.mean((2, 3)).numpy()).min() > least_cosines[precision]
