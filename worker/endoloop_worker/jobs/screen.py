"""Proposing what to hide in a video that is held for release."""

from endoloop_worker.runtime.job import RunningJob


def run(job: RunningJob) -> None:
    job.fail("This version cannot propose what to hide.")
