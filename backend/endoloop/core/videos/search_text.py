"""A video's details as a search compares them. They are stored: SQL cannot drop accents."""

import unicodedata
from datetime import date

# Letters that Unicode does not take apart into a plain one and its accent.
_PLAIN = str.maketrans("øłđðħı’", "olddhi'") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).casefold()
    return "".join(x for x in letters if unicodedata.category(x)[0] != "M").translate(_PLAIN)


def lines_of(*fields: str | None) -> str:
    """A line break on either side of each, so that a whole field can be looked for too."""
    return folded("\n".join(["", *filter(None, fields), ""]))


def search_text(name: str, patient_code: str, recorded_on: date | None, device: str | None) -> str:
    """The name comes first, so this also orders by it. The day is spelt as browsers show it."""
    day = f"{recorded_on:%Y-%m-%d %B %d, %Y %d.%m.%Y %d/%m/%Y %Y/%m/%d}" if recorded_on else None
    return lines_of(name, patient_code, day, device)
