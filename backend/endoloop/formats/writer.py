"""Labels, out: the formats that can be written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from endoloop.formats.archives import pack
from endoloop.formats.cholec80.phases import write_cholec80
from endoloop.formats.cvat import write_cvat
from endoloop.formats.label_studio.writer import write_label_studio, write_label_studio_config
from endoloop.formats.tables.delimited import write_delimited
from endoloop.formats.tables.findings import finding_rows
from endoloop.formats.tables.phases import phase_rows
from endoloop.formats.tables.workbooks import Cell, write_workbook
from endoloop.formats.videos import Video

FormatName = Literal[
    "csv",
    "tsv",
    "xlsx",
    "cholec80",
    "label-studio",
    "label-studio-config",
    "cvat",
    "findings",
    "findings-xlsx",
]

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class Format:
    title: str
    holds: Literal["phases", "findings"]
    suffix: str
    media_type: str
    is_per_video: bool = False
    """A file holds one video, so several come as a zip."""


FORMATS: dict[FormatName, Format] = {
    "csv": Format("CSV", "phases", ".csv", "text/csv"),
    "tsv": Format("TSV", "phases", ".tsv", "text/tab-separated-values"),
    "xlsx": Format("Excel", "phases", ".xlsx", _XLSX),
    "cholec80": Format("Cholec80", "phases", "-phase.txt", "text/plain", is_per_video=True),
    "label-studio": Format("Label Studio", "phases", ".json", "application/json"),
    "label-studio-config": Format(
        "Label Studio labelling config", "phases", "-config.xml", "application/xml"
    ),
    "cvat": Format("CVAT for images 1.1", "phases", ".xml", "application/xml", is_per_video=True),
    "findings": Format("CSV", "findings", "-findings.csv", "text/csv"),
    "findings-xlsx": Format("Excel", "findings", "-findings.xlsx", _XLSX),
}


@dataclass(frozen=True)
class Export:
    name: str
    media_type: str
    data: bytes


def write_label_file(
    to: FormatName, videos: Sequence[Video], phases: Sequence[str] = (), stem: str = "labels"
) -> Export:
    """`phases` are all that the project has, for formats that list them. `stem` names the file."""
    kind = FORMATS[to]
    names = [*dict.fromkeys([*phases, *(span.name for video in videos for span in video.spans)])]
    if kind.is_per_video:
        files = (
            (
                stem + kind.suffix,
                write_cvat(video, names) if to == "cvat" else write_cholec80(video),
            )
            for stem, video in zip(_file_stems(videos), videos, strict=True)
        )
        if len(videos) != 1:
            return Export(f"{stem}-{to}.zip", "application/zip", pack(files))
        name, data = next(files)
        return Export(name, kind.media_type, data)
    if to == "label-studio":
        data = write_label_studio(videos)
    elif to == "label-studio-config":
        data = write_label_studio_config(names)
    else:
        data = write_table(to, (phase_rows if kind.holds == "phases" else finding_rows)(videos))
    return Export(stem + kind.suffix, kind.media_type, data)


def write_table(to: FormatName, rows: Iterable[Sequence[Cell]]) -> bytes:
    if FORMATS[to].media_type == _XLSX:
        return write_workbook(rows)
    return write_delimited(rows, "\t" if to == "tsv" else ",")


def _file_stems(videos: Sequence[Video]) -> Iterator[str]:
    """Each video's name, as far as every system allows it, and none twice."""
    taken: set[str] = set()
    for video in videos:
        stem = re.sub(r'^\.|[\0-\x1f<>:"/\\|?*]', "_", video.name)
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        yield stem
