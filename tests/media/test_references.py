"""A file that names another file, or an address, gets neither opened."""

import select
import socket
import struct
import zipfile

import av
import cv2
import pytest

from endoloop.kit.errors import InputError
from endoloop.media.probe import probe
from tests.support.footage import numbered_pictures, write_video

PLAYLISTS = {
    "concat.ffconcat": "ffconcat version 1.0\nfile {}\n",
    "hls.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
    "dash.mpd": '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period>'
    '<AdaptationSet mimeType="video/mp4"><Representation id="1"><BaseURL>{}</BaseURL>'
    "</Representation></AdaptationSet></Period></MPD>",
    "windows.asx": '<asx version="3.0"><entry><ref href="{}"/></entry></asx>',
}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.mark.parametrize("is_remote", [False, True], ids=["file", "address"])
@pytest.mark.parametrize("is_disguised", [False, True], ids=["named", "as mp4"])
@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_is_not_followed(tmp_path, listener, name, is_disguised, is_remote):
    write_video(tmp_path / "other.ts", numbered_pictures(3))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/" if is_remote else ""
    playlist = tmp_path / ("list.mp4" if is_disguised else name)
    playlist.write_text(PLAYLISTS[name].format(f"{address}other.ts"))
    with pytest.raises(InputError, match="not a video"):
        probe(playlist)
    assert not select.select([listener], [], [], 0)[0]


def referring_to(movie, out):
    """A QuickTime movie whose index is that of `movie`, and whose pictures are said to be there."""
    target = f"/{movie.name}".encode()
    alias = bytes(130) + struct.pack(">hh", 1, 1) + bytes(16)
    alias += struct.pack(">hh", 2, len(target)) + target + bytes(len(target) % 2) + b"\xff\xff\0\0"
    data = movie.read_bytes()
    index = bytearray(data[data.rindex(b"moov") - 4 :])
    entry = index.index(b"dref") + 16
    index[entry : entry + 8] = b"alis" + bytes(4) + alias
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref", b"alis"):
        at = index.index(box) - 4
        struct.pack_into(">I", index, at, int.from_bytes(index[at : at + 4]) + len(alias))
    out.write_bytes(data[: int.from_bytes(data[:4])] + index)
    return out


def test_a_reference_movie_is_not_followed(tmp_path):
    other = write_video(tmp_path / "other.mov", numbered_pictures(3))
    reference = referring_to(other, tmp_path / "reference.mov")
    with av.open(str(reference), container_options={"enable_drefs": "1"}) as trusting:
        assert len(list(trusting.decode())) == 3
    with pytest.raises(InputError, match="holds no frame"):
        probe(reference)


def test_paths_and_links_in_a_zip_lead_nowhere(tmp_path):
    (tmp_path / "uploads").mkdir()
    picture = cv2.imencode(".png", numbered_pictures(1)[0])[1].tobytes()
    (other := tmp_path / "other.png").write_bytes(picture)
    study = tmp_path / "uploads/study.zip"
    with zipfile.ZipFile(study, "w") as archive:
        for path in ("1.png", "../2.png", "..\\3.png", f"{tmp_path}/4.png"):
            archive.writestr(zipfile.ZipInfo(path), picture)
    assert probe(study).frames == 1
    assert {path.name for path in tmp_path.rglob("*")} == {"uploads", "other.png", "study.zip"}

    link = zipfile.ZipInfo("5.png")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(study, "a") as archive:
        archive.writestr(link, str(other))
    with pytest.raises(InputError, match=r"cannot read 5\.png: not a whole picture"):
        probe(study)
