"""A large project in seconds: copies of videos that were added and labelled in the usual way."""

import os
from pathlib import PurePath

import sqlalchemy as sa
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
        first = db.scalar(sa.select(videos.c.id).order_by(videos.c.id.desc()).limit(1))
        copier, is_asked = _Copier(db, first, times), videos.c.id.in_(video_ids)
        copier.copy(jobs, jobs.c.id.in_(sa.select(videos.c.job_id).where(is_asked)))
        copier.copy(videos, is_asked)
        for table in Base.metadata.sorted_tables:
            if table not in (jobs, videos):
                copier.copy(table, copier.hangs_on_a_video(table))
        copies = copier.ids[videos]
        for video in db.scalars(sa.select(VideoRow).where(VideoRow.id > first)):
            flag_dirty(video)  # So that a search finds it by its own name.
        for model in db.scalars(sa.select(ModelRow)):
            for name in ("training_video_ids", "validation_video_ids"):
                used = getattr(model, name)
                setattr(model, name, used + [new for old in used for new in copies.get(old, ())])
    _link_files(
        installation.settings.data_dir, copies, copier.ids.get(Base.metadata.tables["readings"], {})
    )
    return sorted(new for each in copies.values() for new in each)


class _Copier:
    """The database makes the copies: sending it each takes minutes for thousands of videos."""

    def __init__(self, db, first, times):
        self.db, self.times = db, times
        places = sa.select(sa.literal(0).label("place")).cte(recursive=True, nesting=True)
        places = places.union_all(sa.select(places.c.place + 1).where(places.c.place + 1 < times))
        self.place = sa.select(places).subquery().c.place
        self.number = self.place + first
        self.ids = {}
        """By table and original id, the range of those of its copies."""

    def hangs_on_a_video(self, table):
        return sa.or_(
            sa.false(),
            *(
                key.parent.in_(self.ids[key.column.table])
                for key in table.foreign_keys
                if key.column.table in self.ids and key.column.table.name != "jobs"
            ),
        )

    def copy(self, table, condition):
        rows = self.db.execute(sa.select(table).where(condition).order_by(*table.primary_key)).all()
        if not (rows and self.times):
            return
        if "id" in table.c:
            row_type = next(x.class_ for x in Base.registry.mappers if x.local_table is table)
            new = self.db.reserve_ids(row_type, len(rows) * self.times)
            assert new[-1] - new[0] + 1 == len(new), "Something else is adding rows."
            self.ids[table] = {
                row.id: range(new[place], new[-1] + 1, len(rows)) for place, row in enumerate(rows)
            }
        copies = sa.select(*self._values(table)).join_from(table, self.place.table, sa.true())
        in_order = copies.where(condition).order_by(self.place, *table.primary_key)
        self.db.connection().execute(table.insert().from_select(table.c, in_order))

    def _values(self, table):
        pointers = {
            key.parent.name: self.ids[key.column.table]
            for key in table.foreign_keys
            if key.column.table in self.ids
        }
        distinct = {"patient_code", "pseudonym", "patient"} | {
            column.name
            for rule in table.constraints
            if isinstance(rule, sa.UniqueConstraint) and not pointers.keys() & rule.columns.keys()
            for column in rule.columns
        }
        for column in table.c:
            if ids := self.ids[table] if column.name == "id" else pointers.get(column.name):
                new = {old: each.start + self.place * each.step for old, each in ids.items()}
                yield sa.case(new, value=column, else_=column)
            elif isinstance(column.type, sa.Uuid):
                digits = sa.func.replace(sa.cast(column, sa.Text), "-", "")
                eight = sa.cast(self.number + 10**7, sa.Text)
                yield sa.cast(sa.func.substr(digits, 9).concat(eight), column.type)
            elif column.name in distinct and isinstance(column.type, sa.String):
                yield column + "-" + sa.cast(self.number, sa.Text)
            else:
                yield column


def _link_files(root, videos, readings):
    for old, copies in videos.items():
        own = keys.video(old)
        files = [x.relative_to(root).as_posix() for x in (root / own).rglob("*") if x.is_file()]
        folders = sorted({str(x) for key in files for x in PurePath(key).relative_to(own).parents})
        numbered = {keys.reading(old, reading): ids for reading, ids in readings.items()}
        for place, new in enumerate(copies):
            for folder in folders:
                root.joinpath(keys.video(new), folder).mkdir()
            for key in files:
                copy = key.replace(own, keys.video(new), 1)
                if key in numbered:
                    copy = keys.reading(new, numbered[key][place])
                os.link(f"{root}/{key}", f"{root}/{copy}")
