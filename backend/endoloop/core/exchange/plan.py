"""What label files would do to a project, given the choices made so far. It changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from endoloop.core.exchange import placing
from endoloop.core.exchange.files import Entry, ImportFile
from endoloop.core.exchange.matching import VideoFinder
from endoloop.core.exchange.placing import Placed, clock
from endoloop.core.exchange.schemas import (
    FrameRate,
    ImportChoices,
    NameMatch,
    Notice,
    NoticeKind,
    VideoMatch,
)
from endoloop.core.kinds import kind_of
from endoloop.core.projects.tables import ProjectRow
from endoloop.core.videos.service import list_videos
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.spelling import phase_key
from endoloop.formats.videos import Video
from endoloop.formats.vocabulary import INFERRED
from endoloop.kit.db import Transaction
from endoloop.methods.ranges import Range, ranges_where
from endoloop.methods.segments import frames_in

Key = TypeVar("Key")


class Plan:
    def __init__(
        self,
        db: Transaction,
        project: ProjectRow,
        files: Sequence[ImportFile],
        choices: ImportChoices,
    ) -> None:
        self.project, self.kind, self.choices = project, kind_of(project), choices
        self.notices: dict[NoticeKind, list[Notice]] = defaultdict(list)
        for file in files:
            self.notices["unreadable"] += [
                Notice(place=file.place(row.line), message=row.message) for row in file.unreadable
            ]
        self.videos: list[VideoMatch] = []
        entries = self._match_videos(db, files)
        footage = {video: placing.footage_of(db, video) for video in entries}
        self._listed, self._footage = entries, footage
        self.rateless_files, self.fps = self._frame_rate(entries, footage)
        entries = {video: list(filter(self._is_taken, own)) for video, own in entries.items()}
        self.names = self._match_names(entry for own in entries.values() for entry in own)
        self.labels = {video: self._place(own, footage[video]) for video, own in entries.items()}

    def is_complete(self, study: VideoRow) -> bool | None:
        """None until the admin has said."""
        complete = self.kind.asks_completeness and self.choices.complete
        return complete if isinstance(complete, bool) else complete.get(study.id)

    def completely_read(self, study: VideoRow) -> list[Range]:
        """The frames for which the admin vouches: all or none, less the findings left out."""
        if not self.is_complete(study):
            return []
        video, taken = self._footage[study], {id(label.entry) for label in self.labels[study]}
        omitted = [
            placing.frames_of(entry, video, None)
            for entry in self._listed[study]
            if id(entry) not in taken
        ]
        return ranges_where(~frames_in(omitted, video.frames))

    def _match_videos(
        self, db: Transaction, files: Sequence[ImportFile]
    ) -> dict[VideoRow, list[Entry]]:
        finder = VideoFinder(list_videos(db, self.project))
        chosen = {name.casefold(): video_id for name, video_id in self.choices.videos.items()}
        # Files keep the order given, and rows that of their file: that decides which is "later".
        in_order = (
            Entry(file, label)
            for file in files
            for label in sorted(file.labels, key=lambda label: label.line)
        )
        matched: dict[VideoRow, list[Entry]] = defaultdict(list)
        for key, entries in _grouped(in_order, lambda entry: entry.label.video.casefold()).items():
            video_id = chosen.get(key)
            video = (
                finder.get(video_id) if video_id else None if key in chosen else finder.find(key)
            )
            fault = video and self._fault(db, video)
            self.videos.append(
                VideoMatch(
                    **_mention(entries[0].label.video, entries),
                    left_out=not video and (key in chosen or "unmatched" in self.choices.leave_out),
                    video_id=video and video.id,
                    fault=fault,
                )
            )
            if video and not fault:
                matched[video] += entries
        return matched

    def _fault(self, db: Transaction, video: VideoRow) -> str | None:
        if video.frames is None:
            return f"“{video.name}” has not been decoded yet."
        return self.kind.imports.refusal(db, video)

    def _frame_rate(
        self, entries: dict[VideoRow, list[Entry]], footage: dict[VideoRow, Video]
    ) -> tuple[list[str], FrameRate | None]:
        """The files that need a rate, those of another length than their video first."""
        fits = sorted(
            (placing.counts_own_frames(of_file, footage[video]), of_file[0].file.name)
            for video, own in entries.items()
            for of_file in _grouped(own, lambda entry: id(entry.file)).values()
            if of_file[0].file.lacks_rate
        )
        assumed: FrameRate | None = "own" if fits and all(fit for fit, _ in fits) else None
        return [name for _, name in fits], self.choices.fps or assumed

    def _is_taken(self, entry: Entry) -> bool:
        if (entry.label.source or "").casefold() not in INFERRED:
            return True
        self.note("inferred", entry, f"“{entry.label.phase}” was {entry.label.source}.")
        return self.choices.keep_inferred

    def _match_names(self, entries: Iterable[Entry]) -> dict[str, NameMatch]:
        known = self.kind.imports.known_names(self.project)
        chosen = {
            phase_key(name): target and self.kind.imports.check_target(self.project, target)
            for name, target in self.choices.names.items()
        }
        return {
            key: NameMatch(
                **_mention(own[0].label.phase, own),
                left_out=key in chosen and chosen[key] is None,
                target=(known | chosen).get(key),
                is_known=key in known,
            )
            for key, own in _grouped(entries, lambda entry: phase_key(entry.label.phase)).items()
        }

    def _place(self, entries: Sequence[Entry], video: Video) -> list[Placed]:
        placed = []
        for entry in entries:
            name = self.names[phase_key(entry.label.phase)]
            if name.left_out or (entry.file.lacks_rate and self.fps is None):
                continue
            start, end = placing.frames_of(entry, video, self.fps)
            if end > video.frames + placing.allowed_overrun(entry, video):
                until = clock(end * video.duration_s / video.frames)
                message = (
                    f"“{name.name}” runs to {until} (frame {end - 1:,}), but “{video.name}” "
                    f"ends at {clock(video.duration_s)} (frame {video.frames - 1:,})."
                )
                self.note("past_end", entry, message)
            elif start == end:
                self.note("no_frames", entry, f"“{name.name}” covers no frame of “{video.name}”.")
            if name.target and start < min(end, video.frames):
                placed.append(Placed(start, min(end, video.frames), name.target, entry))
        return self.kind.imports.settle(self, placed, video)

    def note(self, kind: NoticeKind, entry: Entry, message: str) -> None:
        self.notices[kind].append(Notice(place=entry.place, message=message))


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Key]) -> dict[Key, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def _mention(name: str, entries: Sequence[Entry]) -> dict[str, Any]:
    return {"name": name, "place": entries[0].place, "labels": len(entries)}
