"""A large project in seconds: copies of videos that were added and labelled in the usual way."""

import os
from uuid import UUID, uuid5

from sqlalchemy import UniqueConstraint, false, or_, select
from sqlalchemy.orm.attributes import flag_dirty

from endoloop.core.training.models.tables import ModelRow
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Base


def copy_videos(installation, video_ids, times):
    """Copies each `times` times, with all rows that hang on it, for a patient of its own.

    Files are hard links, so the storage must be a folder. Returns the new ids.
    """
    videos, jobs = (Base.metadata.tables[name] for name in ("videos", "jobs"))
    with installation.transaction() as db:
        first = db.scalar(select(videos.c.id).order_by(videos.c.id.desc()).limit(1))
        copier, is_asked = (
            _Copier(db.connection(), range(first, first + times)),
            videos.c.id.in_(video_ids),
        )
        copier.copy(jobs, jobs.c.id.in_(select(videos.c.job_id).where(is_asked)))
        copier.copy(videos, is_asked)
        for table in Base.metadata.sorted_tables:
            if table not in (jobs, videos):
                copier.copy(table, copier.hangs_on_a_video(table))
        copies = copier.ids[videos]
        for video in db.scalars(select(VideoRow).where(VideoRow.id > first)):
            flag_dirty(video)  # So that a search finds it by its own name.
        for model in db.scalars(select(ModelRow)):
            for name in ("training_video_ids", "validation_video_ids"):
                used = getattr(model, name)
                setattr(model, name, used + [new for old in used for new in copies.get(old, ())])
    _link_files(
        installation.settings.data_dir, copies, copier.ids.get(Base.metadata.tables["readings"], {})
    )
    return sorted(new for each in copies.values() for new in each)


class _Copier:
    def __init__(self, db, numbers):
        self.db, self.numbers = db, numbers
        self.ids = {}
        """By table and original id, that of each copy."""

    def hangs_on_a_video(self, table):
        return or_(
            false(),
            *(
                key.parent.in_(self.ids[key.column.table])
                for key in table.foreign_keys
                if key.column.table in self.ids and key.column.table.name != "jobs"
            ),
        )

    def copy(self, table, condition):
        rows = self.db.execute(select(table).where(condition)).mappings().all()
        if not rows:
            return
        if "id" not in table.c:
            self.db.execute(table.insert(), self._copies(table, rows))
            return
        inserting, ids = table.insert().returning(table.c.id), {}
        self.ids[table] = ids
        # In turns, since a row may point to an earlier one of its own table.
        own = [key.parent.name for key in table.foreign_keys if key.column.table is table]
        while rows:
            waiting = {row["id"] for row in rows}
            due = [row for row in rows if not any(row[name] in waiting for name in own)]
            new = sorted(self.db.scalars(inserting, self._copies(table, due)))
            ids |= {row["id"]: new[place :: len(due)] for place, row in enumerate(due)}
            rows = [row for row in rows if row["id"] not in ids]

    def _copies(self, table, rows):
        pointers = {
            key.parent.name: self.ids[key.column.table]
            for key in table.foreign_keys
            if key.column.table in self.ids
        }
        distinct = {"patient_code", "pseudonym", "patient"} | {
            column.name
            for rule in table.constraints
            if isinstance(rule, UniqueConstraint) and not pointers.keys() & rule.columns.keys()
            for column in rule.columns
        }

        def value_of(name, value, place, number):
            if name in pointers and value in pointers[name]:
                return pointers[name][value][place]
            if isinstance(value, UUID):
                return uuid5(value, str(number))
            return f"{value}-{number}" if name in distinct and isinstance(value, str) else value

        return [
            {name: value_of(name, row[name], *copy) for name in row if name != "id"}
            for copy in enumerate(self.numbers)
            for row in rows
        ]


def _link_files(root, videos, readings):
    for old, copies in videos.items():
        folder = root / keys.video(old)
        files = [path.relative_to(root).as_posix() for path in folder.rglob("*") if path.is_file()]
        numbered = {keys.reading(old, reading): ids for reading, ids in readings.items()}
        for place, new in enumerate(copies):
            for key in files:
                copy = key.replace(keys.video(old), keys.video(new), 1)
                if key in numbered:
                    copy = keys.reading(new, numbered[key][place])
                (root / copy).parent.mkdir(parents=True, exist_ok=True)
                os.link(root / key, root / copy)
