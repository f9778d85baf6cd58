"""Ingest and the encoding of its samples, against decoding alone plus the encoder alone.

python benchmarks/ingest.py VIDEO... [--encoder NAME] [--runs 5]
"""

from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import typer
from timing import interleaved

from endoloop.media.ingest import PLAYABLE, STILLS, ingest
from endoloop.media.packs import Pack
from endoloop.media.pictures import decode_picture
from endoloop.methods.encoders import RESNET_50, EncoderSpec
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.encoders.features import encode_stills

SAMPLE_RATE, BATCH = 1, 8


def decode_alone(video: Path) -> None:
    with av.open(str(video)) as container:
        container.streams.video[0].thread_type = "AUTO"
        deque(container.decode(video=0), maxlen=0)


def measure(video: Path, encoder: Encoder, runs: int, out: Path) -> str:
    ingest(video, out, sample_rate=SAMPLE_RATE)
    with Pack(out / STILLS) as stills:
        pictures = [decode_picture(still) for still in stills]
    batches = [pictures[start : start + BATCH] for start in range(0, len(pictures), BATCH)]
    seconds = interleaved(
        {
            "decoding": lambda: decode_alone(video),
            "encoder": lambda: [encoder.encode(batch) for batch in batches],
            "ingest": lambda: ingest(video, out, sample_rate=SAMPLE_RATE),
            "stills": lambda: encode_stills(encoder, out / STILLS, out / "features.npy"),
        },
        runs,
    )
    ratio = (seconds["ingest"] + seconds["stills"]) / (seconds["decoding"] + seconds["encoder"])
    times = " | ".join(f"{each:.2f} s" for each in seconds.values())
    megabytes = (out / PLAYABLE).stat().st_size / 1e6
    return f"| {video.name} | {times} | {ratio:.2f} | {megabytes:.1f} MB |"


def main(videos: list[Path], encoder: str = RESNET_50, runs: int = 5) -> None:
    loaded = Encoder(EncoderSpec(name=encoder))
    print("| Video | Decoding alone | Encoder alone | Ingest | Encoding stills | Ratio | Copy |")
    print("|---" * 7 + "|")
    for video in videos:
        with TemporaryDirectory() as out:
            print(measure(video, loaded, runs, Path(out)))


if __name__ == "__main__":
    typer.run(main)
