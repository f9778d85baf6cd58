"""An import's files as they were first read, and read again where their mapping is changed."""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from endoloop.core.exchange.files import ImportFile, Table, as_import_file
from endoloop.core.exchange.mappings import key_of
from endoloop.core.exchange.schemas import ImportChoices, SavedMapping
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.formats.bounds import Totals
from endoloop.formats.labels import PhaseFile
from endoloop.formats.reader import read_label_file, require_few_rows, survey_tables
from endoloop.formats.tables.mapping import UNMAPPED, Mapping, Survey
from endoloop.kit.errors import InputError


@dataclass(frozen=True)
class Draft:
    files: Sequence[ImportFile]
    tables: Callable[[], bytes]
    """Fetches a zip of the files that are tables, each named by its place among `files`."""

    def mapped(self, project: ProjectRow, choices: ImportChoices) -> list[ImportFile]:
        files, totals = list(self.files), Totals()
        for place, file in enumerate(files):
            if file.table and (given := _chosen(file.table, choices)) != file.table.given:
                data = zipfile.ZipFile(io.BytesIO(self.tables())).read(str(place))
                saved_as = None if file.table.key in choices.mappings else file.table.saved_as
                table = replace(file.table, given=given, saved_as=saved_as)
                files[place] = _read_table(project, file.name, data, table)
            _count(totals, files[place])
        return files


def read_files(
    project: ProjectRow, files: Sequence[tuple[str, bytes]], saved: Sequence[SavedMapping]
) -> Draft:
    """A file that no mapping could help raises `InputError`."""
    require_few_rows(files)
    read, tables, totals = [], io.BytesIO(), Totals()
    with zipfile.ZipFile(tables, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for place, (name, data) in enumerate(files):
            read.append(file := _read_first(project, name, data, saved))
            _count(totals, file)
            if file.table:
                archive.writestr(str(place), data)
    return Draft(read, tables.getvalue)


def _count(totals: Totals, file: ImportFile) -> None:
    totals.add_labels(len(file.labels) + len(file.unreadable), file.name)


def _read_first(
    project: ProjectRow, name: str, data: bytes, saved: Sequence[SavedMapping]
) -> ImportFile:
    surveys = survey_tables(data, name, _for(project, UNMAPPED))
    if not surveys:
        return _read(project, name, data, UNMAPPED)
    # One mapping serves all the tables of a zip or a workbook: show the one that needs it most.
    shown = max(surveys, key=lambda each: (bool(each.questions), each.layout is None))
    table = Table(key_of(shown.columns), shown)
    if own := next((each for each in saved if each.key == table.key), None):
        table = replace(table, given=own.mapping, saved_as=own.name)
    file = _read_table(project, name, data, table, None if own else surveys)
    if shown.layout and not own and file.table and file.table.fault:
        raise InputError(file.table.fault)
    return file


def _read_table(
    project: ProjectRow, name: str, data: bytes, table: Table, surveys: list[Survey] | None = None
) -> ImportFile:
    """It has no labels while there is a question or a fault."""
    unread = ImportFile(name, "table", "seconds", [], [])
    try:
        surveys = surveys or survey_tables(data, name, _for(project, table.given))
        alike = [each for each in surveys if key_of(each.columns) == table.key] or surveys
        questions = [question for each in surveys for question in each.questions]
        table = replace(table, survey=replace(alike[0], questions=questions), fault=None)
        file = unread if questions else _read(project, name, data, table.given)
    except InputError as error:
        survey = replace(table.survey, mapping=table.given.over(table.survey.mapping), questions=[])
        file, table = unread, replace(table, survey=survey, fault=str(error))
    return replace(file, table=table)


def _read(project: ProjectRow, name: str, data: bytes, given: Mapping) -> ImportFile:
    file = read_label_file(data, name, _for(project, given))
    held = "phases" if isinstance(file, PhaseFile) else "findings"
    if held != kind_of(project).holds:
        raise InputError(f"{name}: it holds {held}, which a {project.kind} project does not take.")
    return as_import_file(file)


def _for(project: ProjectRow, given: Mapping) -> Mapping:
    return Mapping(holds=kind_of(project).holds).over(given)


def _chosen(table: Table, choices: ImportChoices) -> Mapping:
    """Frames at no stated rate get theirs later, from `choices.fps`, with no second reading."""
    own = choices.mappings.get(table.key, table.given)
    chosen = choices.mapping.over(own)
    is_in_frames = chosen.over(table.survey.mapping).unit in {"frames", "file-names"}
    return chosen.model_copy(update={"fps": None}) if is_in_frames and not own.fps else chosen
