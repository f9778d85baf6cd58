"""Kvasir-Capsule's `metadata.csv`: a row for each finding in each labelled frame."""

from dataclasses import replace

from endoloop.formats.spelling import letters, storable, tidy
from endoloop.formats.tables.cells import read_frame
from endoloop.formats.tables.findings import Finding, FindingsFile
from endoloop.formats.tables.headers import Layout, Row, Table

_NEEDED = ("video_id", "frame_number", "finding_class")
KVASIR = Layout(dict.fromkeys([*_NEEDED, "finding_category"], ()), [_NEEDED])


def read_kvasir_table(table: Table) -> FindingsFile:
    """Consecutive frames of one class become one finding, which keeps its first frame's line."""
    rows = sorted(table.parsed(_frame), key=lambda row: (_kind(row), row.start_frame))
    findings: list[Finding] = []
    for row in rows:
        last = findings[-1] if findings else None
        if last and _kind(last) == _kind(row) and row.start_frame <= last.end_frame:
            findings[-1] = replace(last, end_frame=row.end_frame)
        else:
            findings.append(row)
    findings.sort(key=lambda finding: (finding.study, finding.start_frame))
    return FindingsFile(table.name, "kvasir-capsule", findings, table.problems, "source")


def _frame(row: Row) -> Finding:
    number = read_frame(row.cells["frame_number"], "frame_number")
    study, finding = storable(row.required("video_id")), tidy(row.required("finding_class"))
    return Finding(study, number, number + 1, finding, row.line, row.optional("finding_category"))


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.study, letters(finding.finding)
