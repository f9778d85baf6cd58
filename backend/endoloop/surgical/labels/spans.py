"""Arrays of phases, as the ranges of frames that the API speaks in."""

import numpy as np
from numpy.typing import NDArray

from endoloop.core.projects.tables import ProjectRow
from endoloop.media.index import FrameIndex
from endoloop.methods.runs import runs_of
from endoloop.surgical.queue.schemas import Span


def for_every_frame(index: FrameIndex, per_sample: NDArray[np.integer]) -> NDArray[np.integer]:
    """A sample speaks for the frames up to the next one."""
    return np.repeat(per_sample, np.diff(index.samples[1:], prepend=0, append=index.frames))


def spans_of(project: ProjectRow, frame_phases: NDArray[np.integer]) -> list[Span]:
    phases = project.phases
    return [
        Span(start_frame=run.start, end_frame=run.end, phase_id=phases[run.phase].id)
        for run in runs_of(frame_phases)
    ]
