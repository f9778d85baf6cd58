"""Two encoding jobs at once on one machine, against the same two in turn.

python benchmarks/two_jobs.py VIDEO [--samples N]
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

import typer
from in_process import installation_with
from processes import running, wait_for_jobs

from endoloop.cli.output import print_result
from endoloop.core.jobs.service import enqueue
from endoloop.core.jobs.tables import JobRow
from endoloop.core.projects.schemas import NewProject
from endoloop.core.videos.local_files import add_local_file
from endoloop.core.videos.schemas import VideoDetails
from endoloop.core.videos.tables import VideoRow
from endoloop.kit import keys
from endoloop.kit.db import Installation
from endoloop.media.probe import probe
from endoloop.surgical.phases.presets import CHOLEC80


def encode_again(installation: Installation, videos: Sequence[VideoRow]) -> float:
    """Seconds from the first job's start to the last one's end."""
    with installation.transaction() as db:
        for video in videos:
            db.storage.delete(keys.all_features(video.id))
        job_ids = [enqueue(db, "encode", video.project_id, video.id).id for video in videos]
    wait_for_jobs(installation)
    with installation.transaction(read_only=True) as db:
        jobs = [db.get_one(JobRow, each) for each in job_ids]
    starts = [job.started_at.timestamp() for job in jobs if job.started_at]
    ends = [job.finished_at.timestamp() for job in jobs if job.finished_at]
    if max(starts) > min(ends):
        raise RuntimeError("The two jobs did not run at the same time.")
    return max(ends) - min(starts)


def main(video: Path, samples: int = 400, runs: int = 3) -> None:
    rate = samples / probe(video).duration_s
    project = NewProject(name="Two", kind="surgical", phases=CHOLEC80, sample_rate=rate)
    with (
        installation_with(project) as installation,
        running(installation, "worker"),
        running(installation, "worker", "--queue", "model"),
    ):
        details = [
            VideoDetails(name=name, patient_code=name, allow_duplicate=True, release=True)
            for name in "ab"
        ]
        videos = [add_local_file(installation, project.name, each, video) for each in details]
        wait_for_jobs(installation)  # Warms both workers.
        trials = [
            (encode_again(installation, videos[:1]), encode_again(installation, videos))
            for _ in range(runs)
        ]
    alone, together = map(median, zip(*trials, strict=True))
    rates = {"one job": samples / alone, "two jobs": 2 * samples / together}
    print_result({"samples_per_second": rates, "ratio": 2 * alone / together}, as_json=False)


if __name__ == "__main__":
    typer.run(main)
