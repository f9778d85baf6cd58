"""Files in the layouts that EndoViT, GastroNet and SurgeNet are published in."""

import json
import re
from argparse import Namespace
from functools import partial

import numpy as np
import pytest
import timm
import torch
from torch import nn

from endoloop.kit.errors import InputError
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders import weights
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.weights import load_pretrained, save_encoder

_create_model = timm.create_model
_SMALLER = {
    "vit_base_patch16_224": {"depth": 1, "mlp_ratio": 0.125},
    "vit_small_patch14_reg4_dinov2": {"depth": 2, "mlp_ratio": 0.125},
    "resnet50": {"channels": [4] * 4},
    "caformer_s18_relu": {"dims": [32] * 4, "depths": [1] * 4},
}


@pytest.fixture(autouse=True)
def _smaller_networks(monkeypatch):
    def create(name, **options):
        return _create_model(name, **_SMALLER.get(name, {}) | options)

    monkeypatch.setattr(timm, "create_model", create)


def prefixed(prefix, state):
    return {prefix + key: each for key, each in state.items()}


def endovit(state):
    decoder = {key: torch.ones(1) for key in ("mask_token", "decoder_blocks.0.norm1.weight")}
    return {"model": state | decoder, "args": Namespace(blr=1e-3), "optimizer": {}, "epoch": 9}


def dino(state):
    teacher = prefixed("backbone.", state) | {"head.mlp.0.weight": torch.ones(1)}
    student = {key: each * 0 for key, each in prefixed("module.", teacher).items()}
    return {"student": student, "teacher": teacher}


def dinov2(state):
    own = {re.sub(r"^blocks\.", "blocks.0.", key): each for key, each in state.items()}
    own["register_tokens"], own["mask_token"] = own.pop("reg_token"), torch.ones(1)
    own["pos_embed"] = torch.cat([own["cls_token"] / 2, own["pos_embed"]], dim=1)
    own["cls_token"] = own["cls_token"] / 2
    return {"teacher": prefixed("backbone.", own) | {"dino_head.mlp.0.weight": torch.ones(1)}}


def surgenet(state):
    own = {"head.fc1.weight": torch.ones(1)}
    for key, each in state.items():
        key = re.sub(r"stages\.(\d)\.downsample", r"downsample_layers.\1", key)
        key = re.sub(r"(layers\.\d)\.norm", r"\1.pre_norm", key)
        key = key.replace("stem.norm", "stem.post_norm").replace("stem", "downsample_layers.0")
        own[key.replace(".blocks", "").removeprefix("head.")] = each.squeeze()
    return own


@pytest.mark.parametrize(
    ("architecture", "options", "publish"),
    [
        ("vit_base_patch16_224", {}, endovit),
        ("resnet50", {}, dino),
        ("resnet50", {}, lambda state: {"state_dict": prefixed("module.", state)}),
        ("vit_small_patch14_reg4_dinov2", {"img_size": 56}, dinov2),
        ("caformer_s18_relu", {}, surgenet),
    ],
)
def test_a_published_file_loads_whole_and_saves_as_a_folder(
    architecture, options, publish, tmp_path
):
    network = timm.create_model(architecture, num_classes=0, **options)
    torch.save(publish(network.state_dict()), file := tmp_path / "weights.pth")
    torch.testing.assert_close(load_pretrained(str(file)).state_dict(), network.state_dict())
    spec = EncoderSpec(name=str(file), patches=4)
    assert Encoder(save_encoder(spec, tmp_path / "folder")).version == Encoder(spec).version


@pytest.fixture
def resnet():
    return timm.create_model("resnet50").state_dict()


def load(content, folder, architecture=None, name="weights.pth"):
    torch.save(content, folder / name)
    return load_pretrained(str(folder / name), architecture)


def test_keys_that_do_not_fit_are_named(resnet, tmp_path):
    del resnet["layer1.0.bn1.bias"]
    resnet |= {"layer3.6.conv1.weight": torch.ones(1), "conv1.weight": torch.ones(1)}
    named = (
        r"Missing: layer1.0.bn1.bias. Unexpected: layer3.6.conv1.weight. Of another shape: conv1"
    )
    with pytest.raises(InputError, match=named):
        load(resnet, tmp_path)


def test_an_architecture_is_asked_for_where_the_keys_do_not_tell(tmp_path):
    state = timm.create_model("test_resnet").state_dict()
    with pytest.raises(InputError, match="say which timm architecture"):
        load(state, tmp_path)
    with pytest.raises(InputError, match="resnet5O is not a timm architecture"):
        load(state, tmp_path, "resnet5O")
    assert torch.equal(
        load(state, tmp_path, "test_resnet").conv1[0].weight, state["conv1.0.weight"]
    )


def test_a_file_that_holds_code_is_refused(resnet, tmp_path):
    with pytest.raises(InputError, match=r"holds .*partial, which is not safe"):
        load({"model": resnet, "norm": partial(nn.LayerNorm)}, tmp_path)


def test_endovit_keeps_its_own_normalisation(resnet, tmp_path):
    plain, own = (load(resnet, tmp_path, name=name) for name in ("a.pth", "endovit_SPR.pth"))
    assert (plain.pretrained_cfg["mean"][0], own.pretrained_cfg["mean"][0]) == (0.485, 0.3464)


def test_a_folders_config_cannot_name_other_weights(tiny_encoder, resnet, tmp_path):
    folder = tmp_path / "folder"
    spec = save_encoder(EncoderSpec(name=str(tiny_encoder)), folder)
    version, config = Encoder(spec).version, json.loads((folder / "config.json").read_text())
    torch.save(resnet, other := tmp_path / "other.pth")
    config["pretrained_cfg"]["file"] = config["model_args"]["checkpoint_path"] = str(other)
    (folder / "config.json").write_text(json.dumps(config))
    assert Encoder(spec).version == version


def test_hub_names(tiny_encoder, resnet, tmp_path, monkeypatch):
    torch.save(resnet, tmp_path / "pytorch_model.bin")
    hub = {"a/timm": tiny_encoder, "a/plain": tmp_path}

    def download(repository, file, revision=None):
        return path if (path := hub[repository] / file).exists() else None

    monkeypatch.setattr(weights, "_download", download)
    picture = [np.full((9, 9, 3), 99, np.uint8)]
    named, local = (
        Encoder(EncoderSpec(name=each)) for each in ("hf-hub:a/timm", str(tiny_encoder))
    )
    np.testing.assert_array_equal(named.encode(picture), local.encode(picture))
    for name in ("hf-hub:a/plain", "hf-hub:a/plain@v1/pytorch_model.bin"):
        assert torch.equal(load_pretrained(name).conv1.weight, resnet["conv1.weight"])
    with pytest.raises(InputError, match=r"a/plain has no other\.pth"):
        load_pretrained("hf-hub:a/plain/other.pth")
