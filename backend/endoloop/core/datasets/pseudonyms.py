"""What datasets call videos, patients and raters: the same in all of a project's snapshots."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import repeat
from secrets import choice

from sqlalchemy import select

from endoloop.core.accounts.service import distinct_names
from endoloop.core.datasets.tables import PseudonymKind, PseudonymRow
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.kit.bulk import insert_all
from endoloop.kit.db import Transaction

# At random: a count would tell who was treated first, and pass for a real name like video01.
_NUMBERS = range(10**5, 10**6)


class _Register:
    """One kind of pseudonym. Giving out new ones needs the project's lock."""

    def __init__(self, db: Transaction, project: ProjectRow, kind: PseudonymKind) -> None:
        self._db, self._own = db, {"project_id": project.id, "kind": kind}
        rows = db.scalars(select(PseudonymRow).filter_by(**self._own).order_by("id")).all()
        self.kind = kind
        self.numbers = {row.subject: row.number for row in rows}
        self._used = {row.number for row in rows}
        self._unsaved: list[dict[str, object]] = []

    def give(self, subjects: Iterable[str], number: int | None = None) -> int:
        """By default a new one. It lasts once it is saved."""
        number = number or next(x for x in map(choice, repeat(_NUMBERS)) if x not in self._used)
        self._used.add(number)
        for subject in subjects:
            if self.numbers.get(subject) != number:
                self.numbers[subject] = number
                self._unsaved.append({**self._own, "subject": subject, "number": number})
        return number

    def complete(self, subjects: Iterable[str]) -> None:
        for subject in set(subjects) - self.numbers.keys():
            self.give([subject])
        self.save()

    def save(self) -> None:
        insert_all(self._db, PseudonymRow, self._unsaved)
        self._unsaved = []

    def __getitem__(self, subject: str) -> str:
        return f"{self.kind}-{self.numbers[subject]}"


def name_videos(db: Transaction, project: ProjectRow, videos: Sequence[VideoRow]) -> dict[int, str]:
    register = _Register(db, project, "video")
    register.complete(str(video.id) for video in videos)
    return {video.id: register[str(video.id)] for video in videos}


def name_patients(
    db: Transaction, project: ProjectRow, videos: Sequence[VideoRow]
) -> dict[int, str]:
    """By video. A patient keeps the one that their videos had, even under a corrected code."""
    register, patients = _Register(db, project, "patient"), defaultdict(list)
    for video in videos:
        patients[video.patient_code.casefold()].append(str(video.id))
    taken: set[int] = set()
    for own in patients.values():
        earlier = (register.numbers[each] for each in own if each in register.numbers)
        taken.add(register.give(own, next((each for each in earlier if each not in taken), None)))
    register.save()
    return {video.id: register[str(video.id)] for video in videos}


def name_raters(db: Transaction, project: ProjectRow, names: Collection[str]) -> dict[str, str]:
    """One with an account goes by that, and so keeps their pseudonym under a new name."""
    register = _Register(db, project, "rater")
    holders = {name: subject for subject, name in _accounts(db).items()}
    subjects = {name: holders.get(name, f"name {name}") for name in names}
    register.complete(subjects.values())
    return {name: register[subject] for name, subject in subjects.items()}


def key_rows(db: Transaction, project: ProjectRow) -> Iterator[tuple[str, str]]:
    """Each pseudonym beside today's name or code. What was erased has none."""
    videos = {str(video.id): video for video in list_videos(db, project)}
    meanings: dict[PseudonymKind, dict[str, str]] = {
        "video": {subject: video.name for subject, video in videos.items()},
        "patient": {subject: video.patient_code for subject, video in videos.items()},
        "rater": _accounts(db),
    }
    yield "pseudonym", "stands_for"
    for kind, known in meanings.items():
        register = _Register(db, project, kind)
        yield from dict.fromkeys(
            (register[subject], known.get(subject) or subject.removeprefix("name "))
            for subject in sorted(register.numbers, key=register.numbers.__getitem__)
            if subject in known or subject.startswith("name ")
        )


def _accounts(db: Transaction) -> dict[str, str]:
    return {f"account {user_id}": name for user_id, name in distinct_names(db).items()}
