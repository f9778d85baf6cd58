import os
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
import timm
import torch
from torch import nn

from endoloop.kit.errors import InputError
from endoloop_worker.capsule.encoder import CapsuleEncoder
from endoloop_worker.encoders.blocking import block_steps
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.fusion import fuse_steps
from endoloop_worker.encoders.hardware import best_device, native_precisions
from endoloop_worker.encoders.steps import HalvingMaximum, as_steps, steps_of

NATIVE = native_precisions(best_device())
PICTURES = list(np.random.default_rng(0).integers(256, size=(3, 12, 12, 3), dtype=np.uint8))


def with_statistics(network):
    """New BatchNorms do nothing, or switch their block off."""
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            for tensor in (module.weight, module.running_var):
                nn.init.uniform_(tensor, 0.5, 1.5)
            for tensor in (module.bias, module.running_mean):
                nn.init.normal_(tensor, std=0.1)
    return network.eval()


class ReadsItsShortcutsAgain(nn.Module):
    def __init__(self):
        super().__init__()
        self.relu = nn.ReLU()
        self.a, self.b, self.c = (
            nn.Sequential(nn.Conv2d(3, 3, 3, padding=1), nn.BatchNorm2d(3)) for _ in range(3)
        )

    def forward(self, maps):
        first = self.a(maps)
        second = self.relu(self.b(maps) + first)
        return self.relu(self.c(second) + second) * first


@pytest.mark.parametrize("speed_up", [fuse_steps, block_steps])
@torch.no_grad()
def test_fusing_never_overwrites_a_shortcut_that_is_still_needed(speed_up):
    network, maps = with_statistics(ReadsItsShortcutsAgain()), torch.randn(2, 3, 8, 8)
    fused = as_steps(network, torch.device("cpu"))
    assert [len(node.args) for node in steps_of(fused)] == [1, 2, 2]
    speed_up(fused)
    maps = maps.contiguous(memory_format=torch.channels_last)
    torch.testing.assert_close(fused(maps), network(maps))


@pytest.mark.parametrize("size", [(1, 2), (7, 8), (8, 5)])
def test_pooling_is_torchs_own(size):
    maps = torch.randn(2, 3, *size)
    assert torch.equal(HalvingMaximum()(maps), nn.MaxPool2d(3, 2, 1)(maps))


@pytest.mark.parametrize("kind", [Encoder, CapsuleEncoder])
def test_every_precision_agrees_on_a_network_with_groups_and_attention(kind):
    torch.manual_seed(0)
    network = timm.create_model("test_resnet", pretrained_cfg_overlay={"input_size": (3, 64, 64)})
    grouped = timm.create_model(
        "seresnext26d_32x4d", channels=[32] * 4, pretrained_cfg_overlay={"input_size": (3, 64, 64)}
    )
    for each in map(with_statistics, (network, grouped)):
        encoders = [kind(deepcopy(each), precision) for precision in NATIVE]
        assert len({encoder.version for encoder in encoders}) == len(NATIVE)
        exact, *others = (encoder.encode(PICTURES).astype(float) for encoder in encoders)
        for features in others:
            assert np.linalg.norm(features - exact) < 0.05 * np.linalg.norm(exact)


@pytest.mark.parametrize("speed_up", [fuse_steps, block_steps])
@pytest.mark.parametrize("name", ["test_efficientnet", "test_resnet", "test_byobnet"])
@torch.no_grad()
def test_quicker_steps_compute_the_same(name, speed_up):
    network, maps = with_statistics(timm.create_model(name)), torch.randn(2, 3, 32, 32)
    quicker = as_steps(deepcopy(network), torch.device("cpu"))
    quicker(maps)
    speed_up(quicker)
    torch.testing.assert_close(quicker(maps), network(maps), atol=1e-4, rtol=1e-3)


def test_int8_is_the_same_with_other_instructions_and_threads_or_else_refused(tiny_encoder):
    if "int8" not in NATIVE:
        with pytest.raises(InputError, match="int8 needs a CPU"):
            Encoder.load(str(tiny_encoder), precision="int8")
        return
    script = (
        "import sys; from endoloop_worker.encoders.encoder import Encoder;"
        "print(Encoder.load(sys.argv[1], precision='int8').version)"
    )
    elsewhere = {"ATEN_CPU_CAPABILITY": "avx2", "MKL_CBWR": "COMPATIBLE", "OMP_NUM_THREADS": "2"}
    version = subprocess.check_output(
        [sys.executable, "-c", script, tiny_encoder], env=os.environ | elsewhere, text=True
    )
    assert version.strip() == Encoder.load(str(tiny_encoder), precision="int8").version


def test_int8_is_refused_where_it_would_be_wrong(tiny_encoder, monkeypatch):
    with pytest.raises(InputError, match=r"int8 .* ENDOLOOP_PRECISION"):
        Encoder(timm.create_model("test_vit"), "int8")
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: False)
    with pytest.raises(InputError, match="VNNI"):
        Encoder.load(str(tiny_encoder), precision="int8")
