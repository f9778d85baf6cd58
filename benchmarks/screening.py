"""What ingest proposes to hide, against known ranges and against text that is drawn here."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import typer
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from endoloop.media.ingest import STILLS, THUMBNAILS, ingest
from endoloop.media.masking import Mask
from endoloop.media.packs import Pack, write_pack
from endoloop.media.pictures import Size, decode_picture, encode_picture
from endoloop.methods.encoders import DINOV2_SMALL, EncoderSpec
from endoloop.methods.ranges import ranges_where
from endoloop.methods.screening import spread
from endoloop_worker.screening.corrections import Lesson, Record, corrected, lesson_from
from endoloop_worker.screening.looks import measure, screening_encoder
from endoloop_worker.screening.outside import find_outside, score
from endoloop_worker.screening.text import find_text

GREEN_SAMPLES = 40

app = typer.Typer()


@dataclass(frozen=True)
class Operation:
    colours: NDArray[np.float32]
    features: NDArray[np.float16]
    views: NDArray[np.str_]

    def spliced(self, samples: NDArray[np.intp]) -> "Operation":
        return Operation(self.colours[samples], self.features[samples], self.views[samples])

    def scores(self) -> NDArray[np.float32]:
        return score(self.colours, self.features, in_gut=False)

    def lesson(self) -> Lesson:
        """As if released with the outside blanked, and all else kept, even a trocar's inside."""
        frames = np.arange(len(self.views))
        record = Record(frames, self.scores(), self.features, "", Size(1, 1), [])
        return lesson_from(record, Mask(blanks=ranges_where(self.views == "outside")))

    def counts(self, scores: NDArray[np.float32]) -> str:
        is_proposed = find_outside(scores)
        return "  ".join(
            f"{view} {is_proposed[own].sum()}/{own.sum()}"
            for view in ("outside", "inside", "unsure", "green")
            if (own := self.views == view).any()
        )


@app.command()
def ranges(folder: Path, sample_fps: float = 0.25) -> None:
    """FOLDER has videos/ and out-of-body.csv. A cell is the samples proposed, of how many."""
    with_green = dict(_operations(folder, sample_fps))
    plain = {
        name: each.spliced(np.flatnonzero(each.views != "green"))
        for name, each in with_green.items()
    }
    for name, operation in plain.items():
        for arrangement, samples in _arrangements(operation.views).items():
            spliced = operation.spliced(samples)
            print(name, arrangement, spliced.counts(spliced.scores()), sep="  ")
        unencoded = replace(operation, features=operation.features[:, :0])
        print(name, "by colour alone", operation.counts(unencoded.scores()), sep="  ")
    _print_corrected("as recorded", plain)
    _print_corrected("with green", with_green)


def _print_corrected(title: str, operations: dict[str, Operation]) -> None:
    for name, operation in operations.items():
        lessons = [other.lesson() for other in operations.values() if other is not operation]
        for count in (0, 1, len(lessons)):
            scores = corrected(operation.scores(), operation.features, lessons[:count])
            print(name, title, f"after {count} corrected", operation.counts(scores), sep="  ")


def _operations(folder: Path, sample_fps: float) -> Iterator[tuple[str, Operation]]:
    """Each ends with green copies of some inside samples, as fluorescence might look."""
    encoder = screening_encoder(EncoderSpec(name=DINOV2_SMALL))
    rows = list(csv.DictReader((folder / "out-of-body.csv").read_text().splitlines()))
    for video in sorted((folder / "videos").iterdir()):
        with TemporaryDirectory() as scratch:
            index = ingest(video, Path(scratch), sample_rate=sample_fps, playable=False)
            views = np.full(index.frames, "inside", "U7")
            for row in (row for row in rows if row["video"] == video.stem):
                views[int(row["start_frame"]) : int(row["end_frame"])] = row["view"]
            views, longer = views[index.samples], Path(scratch, "longer.pack")
            with Pack(Path(scratch, THUMBNAILS)) as thumbnails, write_pack(longer) as add:
                for jpeg in thumbnails:
                    add(jpeg)
                for sample in spread(np.flatnonzero(views == "inside"), GREEN_SAMPLES):
                    grey = decode_picture(thumbnails[sample]).mean(2, keepdims=True)
                    add(encode_picture((grey * (0.3, 1, 0.4)).astype(np.uint8)))
                    views = np.append(views, "green")
            started = process_time()
            looks = measure(longer, np.arange(len(views)), encoder)
        print(video.stem, f"{len(views) / (process_time() - started):.0f} samples a second")
        yield video.stem, Operation(looks.colours, looks.features, views)


def _arrangements(views: NDArray[np.str_]) -> dict[str, NDArray[np.intp]]:
    inside, outside = np.flatnonzero(views == "inside"), np.flatnonzero(views == "outside")
    third = np.resize(outside, len(inside) // 2)
    anywhere = np.random.default_rng(0).integers(len(inside), size=len(third))
    return {
        "as recorded": np.arange(len(views)),
        "a third, in one block": np.insert(inside, len(inside) // 2, third),
        "a third, scattered": np.insert(inside, anywhere, third),
        "none outside": inside,
        "all outside": outside,
    }


@dataclass(frozen=True)
class Caption:
    words: Callable[[int], str]
    """Of a sample."""
    place: tuple[float, float]
    height: float
    colour: str = "white"


CAPTIONS = {
    "name in a corner": Caption(lambda _: "DOE, Jane", (0.01, 0.02), 0.04),
    "date over tissue": Caption(lambda _: "1961-07-23  F", (0.35, 0.2), 0.04),
    "running clock": Caption(lambda n: f"10:{n // 60 % 60:02}:{n % 60:02}", (0.4, 0.35), 0.045),
    "small and green": Caption(lambda _: "ID 00482913", (0.4, 0.5), 0.025, "lime"),
    "large and yellow": Caption(lambda _: "Moreau", (0.35, 0.62), 0.09, "yellow"),
    "first 8 samples": Caption(lambda n: "Dr Okafor" * (n < 8), (0.35, 0.82), 0.04),
}


@app.command()
def text(sources: list[Path], sample_fps: float = 1, most_samples: int = 200) -> None:
    """The share of each caption's pixels that regions cover, and the regions found without any."""
    for source in sources:
        with TemporaryDirectory() as scratch:
            plain, drawn = Path(scratch, STILLS), Path(scratch, "drawn.pack")
            index = ingest(source, Path(scratch), sample_rate=sample_fps, playable=False)
            every, rate = np.arange(len(index.samples)), len(index.samples) / index.duration_s
            started = process_time()
            found = find_text(plain, every, rate)
            print(source.name, f"{process_time() - started:.1f} s", np.round(found, 2).tolist())
            inks = _draw_captions(plain, drawn, every[:most_samples])
            regions = find_text(drawn, every[:most_samples], rate)
        covered, scale = np.zeros(inks.shape[1:], np.bool_), inks.shape[:0:-1] * 2
        for left, top, right, bottom in (np.multiply(each, scale).round() for each in regions):
            covered[int(top) : int(bottom), int(left) : int(right)] = True
        shares = {name: covered[ink].mean() for name, ink in zip(CAPTIONS, inks, strict=True)}
        missed = {name: f"{share:.3f}" for name, share in shares.items() if share < 1}
        print(f"  {covered.mean():.0%} of the picture is covered; not wholly: {missed}")


def _draw_captions(plain: Path, drawn: Path, samples: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Returns where each caption ever has ink: (captions, height, width)."""
    with Pack(plain) as stills, write_pack(drawn) as add:
        size = Image.fromarray(decode_picture(stills[0])).size
        inks = [Image.new("L", size) for _ in CAPTIONS]
        fonts = [
            ImageFont.load_default(max(each.height * size[1], 9)) for each in CAPTIONS.values()
        ]
        for sample in samples.tolist():
            picture = Image.fromarray(decode_picture(stills[sample]))
            for caption, ink, font in zip(CAPTIONS.values(), inks, fonts, strict=True):
                place = caption.place[0] * size[0], caption.place[1] * size[1]
                ImageDraw.Draw(picture).text(place, caption.words(sample), caption.colour, font)
                ImageDraw.Draw(ink).text(place, caption.words(sample), "white", font)
            add(encode_picture(np.asarray(picture), quality=75))
    return np.array(inks) > 64


if __name__ == "__main__":
    app()
