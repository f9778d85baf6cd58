"""Frame numbers and times, as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from endoloop.formats.limits import LONGEST_S
from endoloop.formats.problems import RowError

# Spreadsheets write 25 as 25.0 or 25,00, and 1250 as 1,250 or 1.250. Frames are whole, so
# three digits after a mark are thousands, unless they are 000: that could be either.
_FRAME_NUMBER = re.compile(
    r"(\d{1,12}|[1-9]\d{0,2}(?:[,.](?!000)\d{3}|['’\s]\d{3}){1,3})(?:[.,]0{1,2})?"
)
_SECONDS = re.compile(
    r"(?P<whole>\d{1,12}|[1-9]\d{0,2}[,.'’\s]\d{3})(?:[.,](?P<part>\d{1,20}))?\s?s?"
)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,20})?[eE][+-]?\d{1,2}")
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]?\d(?:[.,]\d{1,20})?)")
# A spreadsheet writes 1250 as 1,250 or 1.250, and 1.25 the same way.
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def read_frame(text: str, title: str) -> int:
    """`title` is what messages call the cell."""
    if text.isdecimal() and len(text) <= 12:
        return int(text)
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        # With fewer digits than the number has, as in 1.25E+03, it may have been rounded.
        if number < 10**12 and number % 1 == 0 and int(number.as_tuple().exponent) <= 0:
            return int(number)
    if not (match := _FRAME_NUMBER.fullmatch(text)):
        if _THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise RowError(f"{title} {text!r} is ambiguous. Write {text[:-4]}000 or {text[:-4]}.")
        cause = f"{text[:40]!r} is not a frame number (digits only)" if text else "is empty"
        raise RowError(f"{title} {cause}.")
    return int(re.sub(r"\D", "", match[1]))


def is_clock_time(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text))


def write_seconds(seconds: float) -> str:
    """To the microsecond, and never with the three decimals that look like thousands."""
    text = f"{seconds:.6f}".rstrip("0").rstrip(".")
    return text + "0" if _THOUSANDS_OR_DECIMALS.fullmatch(text) else text


class Times:
    """Reads seconds, mm:ss and hh:mm:ss. A file's other times tell what its 1.250 means."""

    def __init__(self, times: Iterable[str]) -> None:
        self._grouping = _grouping_marks(times)

    def read(self, text: str, title: str) -> float:
        seconds = self._seconds(text, f"{title} {text[:40]!r}") if text else None
        if seconds is None:
            raise RowError(f"{title} is empty.")
        if seconds > LONGEST_S:
            raise RowError(
                f"{title} {text!r} is after {seconds / 3600:.0f} hours. Times must be in seconds; "
                "a column of frames needs “frame” in its title."
            )
        return round(seconds, 6)

    def _seconds(self, text: str, cell: str) -> float:
        if clock := _CLOCK.fullmatch(text):
            hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
            if 24 <= hours < 60 and not seconds:
                raise RowError(
                    f"{cell} looks like minutes that a spreadsheet took for hours. "
                    f"Write 0:{hours:.0f}:{minutes:02.0f}."
                )
            return hours * 3600 + minutes * 60 + seconds
        if _SCIENTIFIC.fullmatch(text):
            return float(text.replace(",", "."))
        if doubtful := _THOUSANDS_OR_DECIMALS.fullmatch(text):
            whole, decimal = text.replace(doubtful[1], ""), text.replace(",", ".")
            if doubtful[1] not in self._grouping:
                raise RowError(f"{cell} is ambiguous. Write {whole} or {decimal}0.")
            return float(whole if self._grouping[doubtful[1]] else decimal)
        if number := _SECONDS.fullmatch(text):
            return float(re.sub(r"\D", "", number["whole"]) + "." + (number["part"] or "0"))
        raise RowError(f"{cell} is not a time (seconds, mm:ss or hh:mm:ss).")


def _grouping_marks(times: Iterable[str]) -> dict[str, bool]:
    """Whether "," and "." group thousands, for each that the file's other times make plain."""
    plain = (time for time in times if not _THOUSANDS_OR_DECIMALS.fullmatch(time))
    numbers = [match for time in plain if (match := _SECONDS.fullmatch(time))]
    decimal = {match.string[match.end("whole")] for match in numbers if match["part"]}
    if decimal:
        return {mark: mark not in decimal for mark in ",."}
    # With three decimals throughout, no time would be written as a bare whole number.
    is_whole = any(match["whole"].strip("0") for match in numbers)
    is_grouped = all(len(match["whole"]) <= 3 for match in numbers)
    return dict.fromkeys(",.", is_grouped) if is_whole else {}
