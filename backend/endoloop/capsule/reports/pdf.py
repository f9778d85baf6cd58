"""A report laid out on A4."""

from base64 import b64decode
from functools import cache
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTFont
from fpdf import FPDF

from endoloop.capsule.reports import wording
from endoloop.capsule.reports.schemas import Fact, Report

_FONTS = Path(__file__).with_name("fonts")
_FONT_FILES = {"": _FONTS / "DejaVuSans.ttf", "B": _FONTS / "DejaVuSans-Bold.ttf"}
_LINE_MM, _LABEL_MM, _PICTURE_MM, _GAP_MM = 5, 47, 48, 4
# The library replaces this wherever it stands, so it must be something that no text can hold.
_PAGE_COUNT = "\0\0\0"


def render(report: Report) -> bytes:
    page = _Pages(report)
    page.add_page()
    page.paragraph("Capsule endoscopy report", size=17, bold=True)
    page.ln(_GAP_MM)
    page.facts(page.words.study)
    page.heading("Conclusion")
    page.paragraph(page.words.conclusion)
    page.findings()
    page.landmarks()
    page.heading("How the study was read", keep_with_mm=len(page.words.reading) * _LINE_MM)
    page.facts(page.words.reading)
    return bytes(page.output())


def unprintable_characters(report: Report) -> list[str]:
    """Those that the bundled font lacks, and that would leave a gap in a signed text."""
    words = wording.in_words(report)
    texts = [words.identity, words.conclusion, *(each.text for each in words.study + words.reading)]
    texts += [finding.title + finding.details for finding in words.findings]
    return sorted(
        {each for each in "".join(texts) if not each.isspace() and ord(each) not in _glyphs()}
    )


@cache
def _glyphs() -> set[int]:
    regular, bold = (set(TTFont(path).getBestCmap()) for path in _FONT_FILES.values())
    return regular & bold


class _Pages(FPDF):
    def __init__(self, report: Report) -> None:
        super().__init__(format="A4")
        self.notice, self.words = report.notice, wording.in_words(report)
        self.jpegs = {each.frame: b64decode(each.jpeg_base64) for each in report.pictures}
        self.alias_nb_pages(_PAGE_COUNT)
        self.set_margins(18, 12)
        self.set_auto_page_break(auto=True, margin=20)
        self.set_draw_color(180)
        for style, path in _FONT_FILES.items():
            self.add_font("DejaVu", style, path)

    def header(self) -> None:
        self.paragraph(self.words.identity, bold=True)
        self.paragraph(self.words.status, size=8)
        self.line(self.l_margin, self.y + 1, self.w - self.r_margin, self.y + 1)
        self.ln(_GAP_MM + 2)

    def footer(self) -> None:
        self.set_y(-14)
        self.set_font("DejaVu", size=8)
        self.cell(0, _LINE_MM, self.notice, new_x="LMARGIN")
        self.cell(0, _LINE_MM, f"Page {self.page_no()} of {_PAGE_COUNT}", align="R")

    def paragraph(
        self, text: str, *, size: float = 9.5, bold: bool = False, indent: float = 0
    ) -> None:
        self.set_font("DejaVu", "B" if bold else "", size)
        self.set_x(self.l_margin + indent)
        lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
        self.multi_cell(0, _LINE_MM, lines, align="L", new_x="LMARGIN", new_y="NEXT")

    def heading(self, text: str, keep_with_mm: float = 3 * _LINE_MM) -> None:
        self.make_room(3 * _LINE_MM + keep_with_mm)
        self.ln(_LINE_MM)
        self.paragraph(text, size=12, bold=True)
        self.ln(2)

    def facts(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.set_font("DejaVu", "B", 9)
            self.cell(_LABEL_MM, _LINE_MM, fact.label)
            self.paragraph(fact.text, indent=_LABEL_MM)

    def landmarks(self) -> None:
        landmarks = self.words.landmarks
        height = 2 * _LINE_MM + _PICTURE_MM * any(each.frame is not None for each in landmarks)
        self.heading("Landmarks", keep_with_mm=height)
        top = self.y
        for column, landmark in enumerate(landmarks):
            indent = column * self.epw / len(landmarks)
            self.set_y(top)
            self.paragraph(landmark.title, bold=True, indent=indent)
            self.paragraph(landmark.details, size=8, indent=indent)
            self.picture(landmark.frame, indent)
        self.set_y(top + height)

    def findings(self) -> None:
        findings, beside = self.words.findings, _PICTURE_MM + _GAP_MM
        self.heading("Findings", keep_with_mm=_PICTURE_MM * bool(findings))
        if not findings:
            self.paragraph("None recorded in the frames that were displayed.")
        for finding in findings:
            self.make_room(_PICTURE_MM)
            page, below_picture = self.page, self.y + _PICTURE_MM
            self.picture(finding.frame, 0)
            self.paragraph(finding.title, bold=True, indent=beside)
            self.paragraph(finding.details, indent=beside)
            self.set_y(max(self.y, below_picture * (page == self.page)) + _GAP_MM)

    def picture(self, frame: int | None, indent: float) -> None:
        if frame is not None:
            jpeg, left = BytesIO(self.jpegs[frame]), self.l_margin + self.c_margin + indent
            self.image(jpeg, left, self.y, _PICTURE_MM, _PICTURE_MM, keep_aspect_ratio=True)

    def make_room(self, height_mm: float) -> None:
        if self.will_page_break(height_mm):
            self.add_page()
