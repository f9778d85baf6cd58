import struct
import zipfile

import pytest

from endoloop.formats.archives import pack, unpack
from endoloop.formats.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_ZIP_FILES
from endoloop.kit.errors import InputError
from tests.support.label_files import read, workbook

TABLE = b"frame,phase\n0,A\n1,A\n"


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
