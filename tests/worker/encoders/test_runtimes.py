import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from endoloop.kit.errors import InputError
from endoloop.media.packs import write_pack
from endoloop.media.pictures import Size, encode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders import conversion, hardware, network
from endoloop_worker.encoders.calibration import calibrate
from endoloop_worker.encoders.conversion import openvino
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.quantisation import choose_code, quantised
from endoloop_worker.encoders.runtimes import Compiled, InTorch
from tests.support.tiny_encoder import write_tiny_vit

PICTURES = [
    np.kron(blocks, np.ones((8, 8, 1), np.uint8))
    for blocks in np.random.default_rng(0).integers(256, size=(16, 4, 6, 3), dtype=np.uint8)
]


def packed(pictures, path):
    with write_pack(path) as add:
        for picture in pictures:
            add(encode_picture(picture))
    return path


def error(features, exact):
    """As a share of what tells the pictures apart."""
    features, exact = (np.asarray(each, float) for each in (features, exact))
    return np.linalg.norm(features - exact) / np.linalg.norm(exact - exact.mean(0))


@pytest.fixture(scope="module", autouse=True)
def kept(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder / "endoloop/networks"


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    return packed(PICTURES[:12], tmp_path_factory.mktemp("stills") / "stills.pack")


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    name = str(write_tiny_vit(tmp_path_factory.mktemp("vit")))
    return EncoderSpec(name=name, patches=24, precision="int8")


@pytest.fixture(scope="module")
def calibration(spec, stills):
    return calibrate(spec, stills)


@pytest.fixture(scope="module")
def exact(spec):
    return Encoder(spec.but(precision="float32"))


def test_int8_agrees_with_float32_on_other_frames(spec, calibration, exact, caplog):
    encoder, others = Encoder(spec, calibration), PICTURES[12:]
    assert 0 < error(encoder.encode(others), exact.encode(others)) < 0.1
    assert 0 < error(encoder.output(others).patches, exact.output(others).patches) < 0.1
    assert not caplog.records


def test_the_version_follows_the_calibration(spec, calibration, tmp_path):
    other = calibrate(spec, packed(PICTURES[12:], tmp_path / "other.pack"))
    version = Encoder(spec, calibration).version
    assert Encoder(spec.but(precision="auto"), calibration).version == version
    assert Encoder(spec, other).version != version
    with pytest.raises(InputError, match="needs a calibration"):
        Encoder(spec)


def test_a_machine_without_int8_gives_the_same_version(spec, calibration, exact, monkeypatch):
    version = Encoder(spec, calibration).version
    monkeypatch.setattr(hardware.platform, "machine", lambda: "aarch64")
    on_arm = Encoder(spec, calibration)
    assert on_arm.version == version
    assert error(on_arm.encode(PICTURES), exact.encode(PICTURES)) < 0.005


def test_without_vnni_no_sum_overflows_and_nothing_reports_home(spec, calibration, exact, tmp_path):
    save_file(calibration, tmp_path / "calibration")
    np.save(tmp_path / "pictures.npy", PICTURES)
    script = f"""
import sys, numpy
from safetensors.numpy import load_file
from endoloop_worker.encoders.encoder import Encoder, EncoderSpec
encoder = Encoder({spec!r}, load_file("{tmp_path}/calibration"))
numpy.save("{tmp_path}/features.npy", encoder.encode(numpy.load("{tmp_path}/pictures.npy")))
assert "openvino" in sys.modules and sys.modules["openvino_telemetry"] is None
"""
    capped = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    subprocess.run([sys.executable, "-c", script], env=capped, check=True)
    assert error(np.load(tmp_path / "features.npy"), exact.encode(PICTURES)) < 0.1


def test_a_conversion_is_kept_and_a_damaged_one_is_made_again(spec, calibration, kept, monkeypatch):
    features = Encoder(spec, calibration).encode(PICTURES)
    for file in kept.glob("*/model.bin"):
        file.unlink()
        file.write_text("cut short")
    np.testing.assert_array_equal(Encoder(spec, calibration).encode(PICTURES), features)
    monkeypatch.delattr(conversion, "convert")
    np.testing.assert_array_equal(Encoder(spec, calibration).encode(PICTURES), features)


def test_a_network_that_does_not_compile_still_runs(spec, calibration, exact, monkeypatch, caplog):
    monkeypatch.delattr(conversion, "openvino")
    features = Encoder(spec, calibration).encode(PICTURES)
    np.testing.assert_array_equal(features, exact.encode(PICTURES))
    assert "did not compile" in caplog.text


def test_auto_is_int8_only_where_that_pays_and_is_seen_to_hold(spec, stills, tmp_path, monkeypatch):
    auto = spec.but(precision="auto")
    assert not calibrate(auto, stills)
    monkeypatch.setattr(network, "_FEWEST_WEIGHTS_TO_COMPILE", 0)
    assert calibrate(auto, stills)
    assert not calibrate(auto, packed([PICTURES[0] * 0], tmp_path / "black.pack"))
    monkeypatch.setattr("endoloop_worker.encoders.quantisation._HEADROOM", 1000)
    assert not calibrate(auto, stills)


@torch.no_grad()
def test_a_loud_channel_does_not_drown_the_others():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 16), torch.randn(500, 256)
    inputs[:, 0] *= 300
    layer.weight[:, 0] /= 300
    code = choose_code(layer, inputs.amin(0), inputs.amax(0), inputs.mean(0), inputs.std(0))
    integer = quantised(torch.nn.Sequential(layer), {"0": code}, weight_bits=8)
    assert error(integer(inputs), layer(inputs)) < 0.05


def test_the_half_precision_of_a_gpu_agrees(spec, exact):
    size = Size(24, 16)
    run = InTorch(network.Network(spec).at(size), torch.device("cpu"), torch.float16)
    vector, _ = run(network.resized(PICTURES, size))
    assert vector.dtype == torch.float32
    assert 0 < error(vector, exact.output(PICTURES).vector) < 0.02


def test_the_first_inference_is_over_before_threads_can_share_a_network(monkeypatch):
    """Two first ones at once can deadlock in OpenVINO's bindings."""
    ov, calls = openvino(), []
    infer = ov.InferRequest.infer
    monkeypatch.setattr(ov.InferRequest, "infer", lambda *given: calls.append(1) or infer(*given))
    picture = ov.opset13.parameter([1, 2, 4, 3], np.uint8)
    run = Compiled(ov.Model([ov.opset13.convert(picture, np.float32)], [picture]), torch.float32)
    assert len(calls) == 1
    pictures = torch.arange(48, dtype=torch.uint8).reshape(2, 2, 4, 3)
    assert torch.equal(run(pictures)[0], pictures.float())
