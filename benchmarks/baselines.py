"""What speed is measured against: the paper's way written plainly, and the bare encoder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from endoloop.media.pictures import Picture
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import batch_size
from endoloop_worker.encoders.hardware import best_device
from endoloop_worker.encoders.streams import in_streams
from endoloop_worker.encoders.weights import load_pretrained
from endoloop_worker.surgical.network import NLRCNet
from endoloop_worker.surgical.scoring import dependency_scores


class PlainEncoder:
    """timm's network as it comes, in float32."""

    def __init__(self, name: str) -> None:
        self.device, self.network = best_device(), load_pretrained(name)
        self.network.reset_classifier(0)
        self.network.eval().to(self.device)
        config: dict[str, list[int]] = self.network.pretrained_cfg
        self.mean, self.deviation = (
            torch.tensor(config[key], device=self.device) for key in ("mean", "std")
        )
        self.size = config["input_size"][:0:-1]

    def resize(self, picture: NDArray[Any]) -> Picture:
        return np.asarray(cv2.resize(picture, self.size, interpolation=cv2.INTER_AREA), np.uint8)

    @torch.inference_mode()
    def encode(self, resized: Sequence[Picture]) -> torch.Tensor:
        batch = torch.from_numpy(np.stack(resized)).to(self.device)
        batch = (batch / 255 - self.mean) / self.deviation
        features: torch.Tensor = self.network(batch.permute(0, 3, 1, 2).contiguous())
        return features

    def read_samples(self, video: Path) -> list[Picture]:
        """A frame a second, resized."""
        with av.open(video) as container:
            stream = container.streams.video[0]
            stream.thread_type = "AUTO"
            stride = round(stream.average_rate or 25)
            return [
                self.resize(frame.to_ndarray(format="rgb24"))
                for number, frame in enumerate(container.decode(stream))
                if number % stride == 0
            ]


def score_plainly(
    encode: Callable[[list[int]], torch.Tensor], network: NLRCNet, clips: int
) -> list[float]:
    """Clip by clip. `encode` gives the features of the samples that it is asked for."""
    scores = []
    with torch.inference_mode():
        for end in range(clips):
            samples = [max(end - back, 0) for back in reversed(range(network.shape.clip_length))]
            scores.append(dependency_scores(network(encode(samples)[None])[1]).item())
    return scores


def encode_tuned(encoder: Encoder, pictures: Sequence[Picture]) -> NDArray[np.float16]:
    """As `encode_stills` does, less the decoding."""
    size = batch_size()
    batches = (pictures[start : start + size] for start in range(0, len(pictures), size))
    return np.concatenate(list(in_streams(encoder.encode, batches)))


def encode_alone(encoder: Encoder, frames: int) -> None:
    """Pictures that need no resizing for ResNet-50."""
    picture = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
    encode_tuned(encoder, [picture] * frames)
