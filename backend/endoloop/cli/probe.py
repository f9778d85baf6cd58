"""`endoloop probe`."""

import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from endoloop.cli.output import JsonFlag, print_result, progress_bar
from endoloop.cli.simulate.options import EncoderOption
from endoloop.kit.errors import EndoloopError, InputError
from endoloop.methods.encoders import DINOV2_SMALL, EncoderSpec
from endoloop.methods.loop import SAMPLE_RATE


def probe(
    path: Annotated[Path, typer.Argument(help="A video, or a folder or zip of frames.")],
    out_of_body: Annotated[
        bool, typer.Option("--out-of-body", help="Also show what ingest would propose to hide.")
    ] = False,
    sample_fps: Annotated[
        float | None,
        typer.Option(
            min=0.01, max=30, help="The project's sample rate.", show_default=f"{SAMPLE_RATE:g}"
        ),
    ] = None,
    capsule: Annotated[
        bool, typer.Option("--capsule", help="Propose as for a capsule study.")
    ] = False,
    encoder: EncoderOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show how Endoloop reads some footage: its frames, duration, size as shown and gaps."""
    if (sample_fps or capsule) and not out_of_body:
        raise InputError("--sample-fps and --capsule shape a proposal, so they need --out-of-body.")
    if sample_fps and capsule:
        raise InputError("Every frame of a capsule study is a sample, so it takes no --sample-fps.")
    if out_of_body:
        sample_rate = None if capsule else sample_fps or SAMPLE_RATE
        print_result(_screen(path, sample_rate, capsule, encoder), as_json)
        return
    # PyAV and OpenCV are slow to import, and most commands need neither.
    from endoloop.media.probe import probe as read_footage

    with progress_bar(f"Reading {path.name}") as report:
        footage = read_footage(path, report)
    print_result(asdict(footage), as_json)


def _screen(
    path: Path, sample_rate: float | None, is_swallowed: bool, encoder_name: str | None
) -> dict[str, object]:
    """As on a project's first day."""
    from endoloop.media.ingest import STILLS, THUMBNAILS, ingest
    from endoloop.media.probe import describe
    from endoloop.media.sources.joining import Part
    from endoloop_worker.screening.looks import screening_encoder
    from endoloop_worker.screening.proposal import propose

    with TemporaryDirectory(prefix="endoloop-") as scratch:
        folder, parts = Path(scratch), [Part(path, str(path))]
        with progress_bar(f"Reading {path.name}") as report:
            index = ingest(parts, folder, sample_rate=sample_rate, playable=False, report=report)
        footage = describe(path, index)
        try:
            encoder = screening_encoder(EncoderSpec(name=encoder_name or DINOV2_SMALL))
        except InputError:
            raise
        except EndoloopError as error:
            print(f"{error} This proposal is by colour alone.", file=sys.stderr)
            encoder = None
        with progress_bar("Looking for what to hide") as report:
            pictures = folder / THUMBNAILS, folder / STILLS
            proposal, _ = propose(
                index, *pictures, encoder, is_swallowed=is_swallowed, report=report
            )
    return asdict(footage) | {
        "out_of_body": [*map(list, proposal.blanks)],
        "doubtful_frames": proposal.doubtful,
        "text_regions": [[round(edge, 4) for edge in region] for region in proposal.regions],
    }
