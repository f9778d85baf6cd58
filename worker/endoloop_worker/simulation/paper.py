"""The published protocol (Shi et al. 2020): a tenth of the clips a round, trained end to end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path

from endoloop.kit.progress import Progress, part_of
from endoloop.methods.encoders import EncoderSpec
from endoloop.methods.strategies.registry import STRATEGIES
from endoloop_worker.simulation.phases import Finetuning, Simulation, Videos, examples
from endoloop_worker.surgical.decoder import Decoder
from endoloop_worker.surgical.predictor import PhasePredictor

_TENTHS = 5  # where the paper stops


def paper_rounds(
    simulation: Simulation,
    totals: Sequence[int],
    finetuning: Finetuning,
    sample_rate: float,
    encode: Callable[[EncoderSpec, Iterable[Path]], Videos],
    report: Progress,
) -> Iterator[tuple[PhasePredictor, Finetuning]]:
    """A round for each total of answers: random clips first, and then the last round's picks.

    Run again, it finds each round's checkpoint and features, and so makes the same picks.
    """
    project, work = simulation.project, sum(totals)
    for done, total in enumerate(totals):
        project.pick(total - project.answers, project.strategy if done else STRATEGIES["random"])
        tuning = replace(finetuning, out=finetuning.out / f"round-{done + 1}")
        start = sum(totals[:done])
        head = simulation.finetune(
            tuning, sample_rate, part_of(report, start / work, (start + total) / work)
        )
        videos = encode(tuning.result, project.unfinished)
        labelled = examples(project.training_set(), videos)
        predictor = PhasePredictor(head, Decoder.learn(labelled, head.eval(), filters=False))
        project.opinions = {each: simulation.opinion(predictor, videos, each) for each in videos}
        yield predictor, tuning


def answer_totals(clips: int, answers: int | None) -> list[int]:
    tenths = [ceil(clips * tenth / 10) for tenth in range(1, 11)]
    last = min(answers or tenths[_TENTHS - 1], clips)
    return sorted({min(total, last) for total in tenths})
