"""Waiting for workers, with a progress bar."""

import time
from collections.abc import Collection

from endoloop.cli.connection.opening import Connection
from endoloop.cli.output import progress_bar
from endoloop.core.jobs.tables import UNFINISHED, Queue
from endoloop.core.videos.schemas import Video
from endoloop.kit.errors import EndoloopError

_POLL_S = 0.5


def wait_for_job(connection: Connection, job_id: int, queue: Queue, description: str) -> None:
    """Raises unless it succeeds."""
    with progress_bar(description) as report:
        while (job := connection.job(job_id)).state in UNFINISHED:
            connection.need_worker(queue)
            report(job.progress)
            time.sleep(_POLL_S)
    if job.state != "done":
        raise EndoloopError(f"{description}: {job.failure or 'was cancelled'}")


def list_undecoded(connection: Connection, video_ids: Collection[int]) -> list[Video]:
    """And those that are being masked anew, or are held as duplicates or for damage."""
    unshown = (x for x in connection.videos() if x.id in video_ids and not x.has_pictures)
    return [video for video in unshown if video.held_for != "release"]


def wait_until_decoded(connection: Connection, video_ids: Collection[int]) -> None:
    """Or masked anew, failed or held."""
    with progress_bar("Decoding") as report:
        while True:
            videos = list_undecoded(connection, video_ids)
            jobs = [video.job for video in videos if video.state == "processing"]
            if not jobs:
                return
            connection.need_worker("media")
            report(1 - sum(1 - job.progress for job in jobs) / len(video_ids))
            time.sleep(_POLL_S)
