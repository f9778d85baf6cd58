"""Which of a project's videos the names in a file stand for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from endoloop.core.exchange.schemas import Target
from endoloop.core.videos.pseudonyms import is_pseudonym
from endoloop.core.videos.tables import VideoRow
from endoloop.formats.spelling import phase_key
from endoloop.kit.errors import NotFoundError


class VideoFinder:
    def __init__(self, videos: Sequence[VideoRow], *, by_files: bool = True) -> None:
        """Without `by_files`, it confirms nobody's guess at what a video's files were called."""
        self._by_id = {video.id: video for video in videos}
        self._by_name = {video.name.casefold(): video for video in videos}
        self._by_title: dict[str, set[VideoRow]] = defaultdict(set)
        self._by_alias: dict[str, set[VideoRow]] = defaultdict(set)
        for video in videos:
            for title in filter(None, [video.name, video.original_name if by_files else None]):
                self._by_title[title.casefold()].add(video)
            for alias in _aliases(video) if by_files else _number_in(video.name):
                self._by_alias[alias.casefold()].add(video)

    def get(self, video_id: int) -> VideoRow:
        if video_id not in self._by_id:
            raise NotFoundError("This project has no such video.")
        return self._by_id[video_id]

    def called(self, name: str) -> VideoRow:
        if video := self._by_name.get(name.casefold()) or self.find(name):
            return video
        raise NotFoundError(f"The project has no video called “{name}”.")

    def find(self, name: str) -> VideoRow | None:
        """In any case. A name that could mean several videos finds none."""
        alike = self._by_title[name.casefold()] or self._by_alias[name.casefold()]
        # A copy that is held back, or a first try that failed, is no rival.
        alike = {each for each in alike if each.state != "failed" or each.frames} or alike
        return next(iter(alike)) if len(alike) == 1 else None


def _aliases(video: VideoRow) -> list[str]:
    """The files that it came from, and its number."""
    stems = [PurePath(name).stem for name in video.source_names]
    # The labels of one file among several would not count from the video's start.
    sources = [*video.source_names, *stems] if len(stems) == 1 else []
    return [*sources, *_number_in(video.name), *_number_in(video.original_name or "")]


def _number_in(name: str) -> list[str]:
    """Cataract-101 calls `case_269` just `269`."""
    numbers = re.findall(r"[0-9]+", name)
    return numbers if len(numbers) == 1 and not is_pseudonym(name) else []


def pick_target(name: str, known: Mapping[str, Target], offered: Sequence[str]) -> Target:
    if target := known.get(phase_key(name)):
        return target
    raise NotFoundError(f"“{name}” is not one of: {', '.join(offered)}.")
