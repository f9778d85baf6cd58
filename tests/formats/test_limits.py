import struct
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from openpyxl import Workbook

from endoloop.formats import archives, bounds
from endoloop.formats.archives import pack, unpack
from endoloop.formats.conversion import convert_phases
from endoloop.formats.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_ZIP_FILES
from endoloop.formats.tables.workbooks import read_sheets
from endoloop.formats.tracks import Track
from endoloop.formats.videos import Span, Video
from endoloop.formats.writer import write_label_file, write_table
from endoloop.kit.errors import InputError
from tests.support.label_files import read, workbook

TABLE = b"frame,phase\n0,A\n1,A\n"
TOOLS = Track(kind="overlapping")


def declaring(size, data):
    """The zip, with that unpacked size for each of its files."""
    head, *entries = data.split(b"PK\x01\x02")
    entries = [entry[:20] + struct.pack("<I", size) + entry[24:] for entry in entries]
    return b"PK\x01\x02".join([head, *entries])


def test_entities_are_never_expanded(tmp_path):
    (other := tmp_path / "other.txt").write_text("Phase")
    for definition in ('"Phase"', f'SYSTEM "{other.as_uri()}"'):
        with pytest.raises(InputError, match="XML entities and outside references are not read"):
            read(f"<!DOCTYPE a [<!ENTITY e {definition}>]><annotation>&e;</annotation>")


def test_nor_are_those_in_a_workbook():
    book = workbook(a=[["frame", "phase"], [0, "A"]])
    parts = dict(unpack(book, "a.xlsx", lambda _: True, MAX_FILE_BYTES))
    assert read(pack(parts.items())).labels
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = b'<!DOCTYPE a [<!ENTITY e "0">]>' + parts[sheet].replace(b">0<", b">&e;<")
    with pytest.raises(InputError, match="the workbook is damaged"):
        read(pack(parts.items()))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: declaring(2**31, pack([("a.csv", TABLE)])), "unpacks to more than 1,000 MB"),
        (lambda: declaring(2**28, pack([("a.csv", TABLE)])), "a.csv unpacks to more than 200 MB"),
        (lambda: declaring(2**26, workbook(a=[[1]])), "unpacks to more than 200 MB"),
        (lambda: declaring(9, pack([("a.csv", TABLE * 9999)])), "a.csv is damaged"),
        (lambda: pack([("a.csv", TABLE)], zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: pack([("a.csv", pack([("b.csv", TABLE)]))]), "a.csv is another zip"),
        (lambda: pack((f"{n}.csv", b"") for n in range(MAX_ZIP_FILES + 1)), "than 2,000 files"),
        (lambda: pack([("a.csv", TABLE)])[:-9], "damaged or incomplete"),
        (lambda: pack([("a.png", b"")]), "holds no label file"),
        (lambda: pack([("a.csv", TABLE), ("b.csv", b"time,phase\n0,A")]), "differ in kind"),
        (lambda: TABLE + b"\n" * MAX_ROWS, "more than 2,000,000 rows"),
        (lambda: pack([(f"{n}.csv", b"x\n" * 1_900_000) for n in range(6)]), "10,000,000 rows"),
        (lambda: TABLE + b"," * 2**21, "line 4: it has more than 1 MB"),
        (lambda: TABLE + (b'"\n"' + b"," * 10**6) * 21, "more than 20,000,000 cells"),
        (lambda: pack([("a" * 2000 + ".csv", TABLE)]), "more than 1,000 characters"),
        (lambda: b"[" + b"{}," * 2_000_000, "more than 2,000,000 objects and lists"),
        (lambda: b"[" * 100_000, "nested too deeply"),
        (lambda: b"<annotation>" + b"<a>" * 100, "too many nested elements"),
        (lambda: b"\xd0\xcf\x11\xe0", r"save this spreadsheet as \.xlsx"),
    ],
)
def test_a_file_past_a_limit_or_broken_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        read(make())


def test_a_zips_clutter_is_passed_over():
    files = [("x/a-phase.txt", TABLE), ("__MACOSX/x/._a-phase.txt", b"\0"), ("README.txt", b"Hi")]
    assert [label.video for label in read(pack(files), "all.zip").labels] == ["a"]


def test_small_files_add_up(monkeypatch, admin, surgical):
    monkeypatch.setattr(bounds, "MAX_LABELS", 2)
    files = [(f"{number}.csv", TABLE) for number in range(3)]
    with pytest.raises(InputError, match=r"2\.csv: with it, the files have more than 2 labels"):
        read(pack(files))
    parts = [("files", file) for file in files]
    status, reason = admin.refusal("POST", f"/projects/{surgical['id']}/imports", files=parts)
    assert (status, "more than 2 labels" in reason) == (422, True)


def test_a_stray_space_in_a_sheets_last_row_makes_no_rows():
    book = Workbook()
    book.active.append(["frame", "phase"])
    book.active.cell(2**20, 1, " ")
    book.save(file := BytesIO())
    assert read_sheets(file.getvalue(), "a.xlsx") == [("Sheet", [["frame", "phase"]])]


@pytest.mark.parametrize("to", ["cvat", "cholec80"])
@pytest.mark.parametrize(
    ("row", "message"),
    [("v{},0,79000,A", "more than 20,000,000 frames"), ("v,0,79000,A{}", "more than 500 MB")],
)
def test_what_would_be_too_large_frame_by_frame_is_refused(to, row, message):
    file = read("\n".join(["video,start_s,end_s,phase", *map(row.format, range(300))]))
    file = replace(file, problems=[], labels=[replace(x, track=TOOLS) for x in file.labels])
    with pytest.raises(InputError, match=message):
        convert_phases(file, to, 25, print)


def test_nor_is_a_zip_or_a_workbook_written_past_its_limit(monkeypatch):
    monkeypatch.setattr(archives, "MAX_WRITTEN_BYTES", 1000)
    videos = [Video(f"v{x}", np.arange(4.0), 4, spans=[Span(0, 2, "A")]) for x in range(9)]
    with pytest.raises(InputError, match="The zip would have more than"):
        write_label_file("cvat", videos)
    with pytest.raises(InputError, match="more than 1,048,576 rows"):
        write_table("xlsx", [["A"]] * (2**20 + 1))


@pytest.mark.parametrize("to", ["csv", "label-studio", "cvat", "elan", "boris", "findings"])
def test_no_format_brings_a_long_name_in(to):
    track = Track("Qtrack", "overlapping", ["Qlabel"], {"Qkey": ["Qvalue"]})
    span = Span(0, 2, "Qlabel", "rated", "Qrater", track, {"Qkey": "Qvalue"})
    spans = [span, replace(span, source="imported", rater=None)]
    data = write_label_file(to, [Video("Qvideo", np.arange(4.0), 4, spans=spans)], [track]).data
    for word in ("Qtrack", "Qlabel", "Qkey", "Qvalue", "Qrater", "Qvideo"):
        try:
            said = repr(read(data.replace(word.encode(), b"Q" * 5000)))
        except InputError as error:
            said = str(error)
        assert "Q" * 1001 not in said, word
    with pytest.raises(InputError, match="more than 255 characters, which is the limit"):
        read(data.replace(b"Qlabel", b"Q" * 256))
