"""Just enough of H.264's framing to keep a stream's pictures and leave all else behind."""

from collections.abc import Iterator

_SLICE, _KEY_SLICE, _SEQUENCE_SET, _PICTURE_SET = 1, 5, 7, 8
_START_CODE = b"\0\0\0\1"


class UnusualStreamError(Exception):
    """The stream may well decode here, but not in a browser."""


class PictureFilter:
    """For streams as MP4 and Matroska store them: parameter sets apart, units led by a length."""

    def __init__(self, header: bytes) -> None:
        if len(header) < 7 or header[0] != 1:
            raise UnusualStreamError("not framed as in MP4")
        self._length_bytes = (header[4] & 0b11) + 1
        sequence_sets, rest = _take_sets(header[6:], header[5] & 0b11111)
        picture_sets, _ = _take_sets(rest[1:], int.from_bytes(rest[:1]))
        self._sets = [unit for unit in sequence_sets + picture_sets if _is_parameter_set(unit)]
        if not self._sets:
            raise UnusualStreamError("no parameter sets in the header")

    def picture(self, packet: bytes) -> tuple[bytes, bool]:
        """The slices alone, led by start codes, and whether decoding can begin with them.

        User data, captions and time codes are units of other kinds. So are the recovery points
        that make other frames places to begin, so only IDR frames count as such.
        """
        units = list(self._units(packet))
        if any(_is_parameter_set(unit) and unit not in self._sets for unit in units):
            raise UnusualStreamError("the parameters change, which a seek could miss")
        slices = [unit for unit in units if _kind(unit) in {_SLICE, _KEY_SLICE}]
        if not slices:
            raise UnusualStreamError("a packet holds no picture")
        is_key = _kind(slices[0]) == _KEY_SLICE
        return _START_CODE.join([b"", *(self._sets if is_key else []), *slices]), is_key

    def _units(self, packet: bytes) -> Iterator[bytes]:
        end = 0
        while end < len(packet):
            start = end + self._length_bytes
            end = start + int.from_bytes(packet[end:start])
            if end > len(packet):
                raise UnusualStreamError("a packet is damaged")
            yield packet[start:end].rstrip(b"\0")


def _take_sets(data: bytes, count: int) -> tuple[list[bytes], bytes]:
    sets = []
    for _ in range(count):
        end = 2 + int.from_bytes(data[:2])
        sets.append(data[2:end].rstrip(b"\0"))
        data = data[end:]
    return sets, data


def _kind(unit: bytes) -> int:
    return int.from_bytes(unit[:1]) & 0b11111


def _is_parameter_set(unit: bytes) -> bool:
    return _kind(unit) in {_SEQUENCE_SET, _PICTURE_SET}
