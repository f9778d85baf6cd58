import numpy as np
import pytest
import timm
import torch

from endoloop.methods.encoders import COLOURS_AND_TEXTURES, EncoderSpec
from endoloop_worker.encoders.colours import HUES, colour_profile
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.textures import strongest_textures

RED, GREEN, BLUE = 0, HUES // 3, 2 * HUES // 3


def mucosa(tint=(150, 100, 70)):
    return np.full((224, 224, 3), tint, np.uint8)


def standing_out(picture):
    return colour_profile(picture).reshape(-1, HUES)[1]


def test_every_hue_is_treated_alike():
    picture = np.random.default_rng(0).integers(256, size=(28, 28, 3), dtype=np.uint8)
    profile = colour_profile(picture).reshape(-1, HUES)
    rotated = colour_profile(np.roll(picture, 1, axis=2)).reshape(-1, HUES)
    np.testing.assert_allclose(rotated, np.roll(profile, GREEN, axis=1), atol=1e-9)


@pytest.mark.parametrize("tint", [(150, 100, 70), (90, 110, 120)])
@pytest.mark.parametrize("corner", [96, 0])
@pytest.mark.parametrize(("channel", "hue"), [(0, RED), (1, GREEN), (2, BLUE)])
def test_a_spot_stands_out_in_its_own_hue_on_any_tint_even_at_the_rim(tint, corner, channel, hue):
    picture = mucosa(tint)
    assert np.abs(standing_out(picture)).max() < 1e-6
    change = np.where(np.arange(3) == channel, 1.44, 1 / 1.2)
    picture[corner : corner + 16, corner : corner + 16] = tint * change
    assert standing_out(picture).argmax() == hue


def test_exposure_turns_and_flips_do_not_count():
    picture = 2 * np.random.default_rng(0).integers(30, 128, size=(28, 28, 3), dtype=np.uint8)
    for same in (picture // 2, np.rot90(picture), picture[::-1]):
        np.testing.assert_allclose(colour_profile(same), colour_profile(picture), atol=1e-9)


def test_textures_are_the_strongest_patches_clear_of_the_corners():
    maps = torch.zeros(1, 3, 14, 14)
    maps[0, 0] = 3
    maps[0, 1, 6:9, 6:9] = 4
    maps[0, 2, 0, 0] = 99
    textures = strongest_textures(maps)[0]
    torch.testing.assert_close(textures / textures.norm(), torch.tensor([0.6, 0.8, 0]))


def test_capsule_features_have_their_own_version_and_ignore_their_batch(tiny_encoder):
    encoder = Encoder(EncoderSpec(pooling=COLOURS_AND_TEXTURES, name=str(tiny_encoder)))
    assert encoder.version != Encoder(EncoderSpec(name=str(tiny_encoder))).version
    features = encoder.encode([mucosa(), mucosa(0), mucosa(255)[:5, :300]])
    assert (features.shape, features.dtype) == ((3, encoder.width), np.float16)
    assert np.isfinite(features).all()
    np.testing.assert_allclose(encoder.encode([mucosa()])[0], features[0], rtol=0.02, atol=1e-3)


@pytest.mark.parametrize("name", ["test_vit", "test_convnext", "test_efficientnet"])
def test_other_kinds_of_network_can_be_cut_short(name, tmp_path):
    timm.models.save_for_hf(timm.create_model(name), tmp_path, safe_serialization=True)
    encoder = Encoder(EncoderSpec(pooling=COLOURS_AND_TEXTURES, name=str(tmp_path)))
    assert encoder.width > len(colour_profile(mucosa()))
    assert np.isfinite(encoder.encode([mucosa()])).all()
