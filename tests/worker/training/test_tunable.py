import numpy as np
import pytest
import torch

from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop.methods.encoders import EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.network import resized
from endoloop_worker.training.tunable import Tunable
from tests.support.tiny_encoder import write_tiny_encoder, write_tiny_vit


@pytest.mark.parametrize("write", [write_tiny_vit, write_tiny_encoder])
@pytest.mark.parametrize("layer", [None, 3])
def test_the_written_encoder_computes_what_was_trained(write, layer, operations, tmp_path):
    spec = EncoderSpec(
        name=str(write(tmp_path / "first")),
        patches=30,
        layer=layer,
        mean=(0, 0, 0),
        std=(1, 1, 1),
        precision="float32",
    )
    tunable = Tunable(spec, operations[0].stills)
    with Pack(operations[0].stills) as pack:
        pictures = [decode_picture(pack[0])]
    batch = resized(pictures, tunable.size).permute(0, 3, 1, 2) / 255
    tunable(batch)[:, ::2].sum().backward()
    torch.optim.Adam(tunable.parameters(), lr=0.01).step()
    tunable.write(tmp_path / "tuned")

    trained = tunable(batch).detach().numpy()
    after = Encoder(spec.but(name=str(tmp_path / "tuned"))).encode(pictures)
    np.testing.assert_allclose(after, trained, rtol=0.002, atol=1e-4)
    assert not np.allclose(Encoder(spec).encode(pictures), trained, rtol=0.01, atol=1e-3)
