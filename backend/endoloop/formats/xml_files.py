"""XML without entities, a piece at a time, and with the line of each element."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from endoloop.formats.limits import MAX_ROWS, MEGABYTE
from endoloop.kit.errors import InputError

_DEEPEST = 32


@dataclass(slots=True)
class Element:
    tag: str
    line: int
    attributes: dict[str, str]
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def find_all(self, tag: str) -> list["Element"]:
        """At any depth, in the file's order."""
        return [
            found
            for child in self.children
            for found in ([child] if child.tag == tag else child.find_all(tag))
        ]

    def text_of(self, tag: str) -> str:
        """Of the first child of that name."""
        return next((child.text.strip() for child in self.children if child.tag == tag), "")

    def texts_by(self, tag: str, key: str) -> dict[str, str]:
        """The text of each `tag` within it, by its attribute `key` in lower case."""
        found = self.find_all(tag)
        return {each.attributes.get(key, "").casefold(): each.text.strip() for each in found}


def read_elements(data: bytes, name: str) -> Iterator[Element]:
    """The root, without its children, and then each of them, whole."""
    parser = create_parser()
    builder = _Builder(parser.getLineNumber, name)
    parser.setContentHandler(builder)
    data = data.lstrip()
    try:
        for start in range(0, len(data), MEGABYTE):
            parser.feed(data[start : start + MEGABYTE])
            yield from builder.take()
        parser.close()
        yield from builder.take()
    except DefusedXmlException as error:
        raise InputError(f"{name}: XML entities and outside references are not read.") from error
    except SAXParseException as error:
        place = f"{name}, line {error.getLineNumber()}"
        raise InputError(f"{place}: the XML is broken: {error.getMessage()}.") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"{name}: its encoding is unknown. Save it as UTF-8.") from error


def legal_in_xml(text: str) -> str:
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", text)


class _Builder(ContentHandler):
    def __init__(self, current_line: Callable[[], int | None], name: str) -> None:
        super().__init__()
        self._current_line, self._name = current_line, name
        self._open: list[tuple[Element, list[str]]] = []
        self._finished: list[Element] = []
        self._held = 0

    def take(self) -> list[Element]:
        finished, self._finished = self._finished, []
        return finished

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        element = Element(name, self._current_line() or 0, dict(attrs.items()))
        if not self._open:
            self._finished.append(element)
        self._open.append((element, []))
        self._held += 1
        if self._held > MAX_ROWS or len(self._open) > _DEEPEST:
            raise InputError(f"{self._name}, line {element.line}: too many nested elements.")

    def characters(self, content: str) -> None:
        if len(self._open) > 1:
            self._open[-1][1].append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        element, pieces = self._open.pop()
        element.text = "".join(pieces)
        if len(self._open) == 1:
            self._finished.append(element)
            self._held = 0
        elif self._open:
            self._open[-1][0].children.append(element)
