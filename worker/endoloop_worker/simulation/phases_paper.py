"""The published protocol (Shi et al. 2020): a tenth of the clips a round, trained end to end."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Literal

import numpy as np

from endoloop.formats.cholec80.phases import PhaseRows
from endoloop.formats.phase_names import PhaseNames
from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop.methods import UNKNOWN
from endoloop.methods.strategies.base import Operation
from endoloop.methods.strategies.registry import STRATEGIES, StrategyName
from endoloop_worker.encoders.encoder import load_encoder
from endoloop_worker.simulation.cache import cached_features, cached_stills
from endoloop_worker.simulation.phases import EncodedVideo, Labels, SimulatedProject, true_phases
from endoloop_worker.simulation.thorough import Finetuning
from endoloop_worker.surgical.predictor import PhasePredictor
from endoloop_worker.surgical.selection import selection_scores
from endoloop_worker.surgical.training import TrainingSettings
from endoloop_worker.surgical.whole_video import WholeVideoModel

_TENTHS = 5  # where the paper stops


@dataclass(frozen=True)
class PaperRound:
    project: SimulatedProject
    finetuning: Finetuning
    videos: dict[Path, EncodedVideo]


class PaperProtocol:
    """Run again, it finds each round's checkpoint and features, and so makes the same picks.

    Test videos never come in here.
    """

    def __init__(
        self,
        labels: Mapping[Path, PhaseRows],
        strategy: StrategyName | Literal["all"],
        answers: int | None,
        finetuning: Finetuning,
        sample_rate: float,
        clip_length: int,
    ) -> None:
        self._finetuning, self._sample_rate = finetuning, sample_rate
        self._settings = TrainingSettings(clip_length, finetuning.schedule.seed)
        self._names = PhaseNames()
        self._truth = {
            video: true_phases(
                video, rows, cached_stills(video, sample_rate, finetuning.cache)[0], self._names
            )
            for video, rows in labels.items()
        }
        self._asked = {video: np.zeros(len(each), bool) for video, each in self._truth.items()}
        self._strategy = STRATEGIES["random" if strategy == "all" else strategy]
        self.clips = sum(int((each != UNKNOWN).sum()) for each in self._truth.values())
        self.totals = [self.clips] if strategy == "all" else answer_totals(self.clips, answers)
        """Of answers, after each round."""

    def rounds(self, report: Progress = ignore_progress) -> Iterator[PaperRound]:
        work, last = sum(self.totals), None
        for done, total in enumerate(self.totals):
            self._ask(total - self._answers, last)
            start = sum(self.totals[:done])
            last = self._train(done + 1, part_of(report, start / work, (start + total) / work))
            yield last

    @property
    def _answers(self) -> int:
        return sum(int(asked.sum()) for asked in self._asked.values())

    def _ask(self, budget: int, last: PaperRound | None) -> None:
        """At random in the first round, and then by the last round's own head and encoder."""
        strategy, seed = self._strategy if last else STRATEGIES["random"], self._settings.seed
        candidates = []
        for video, truth in self._truth.items():
            scores = None
            if last and strategy.score:
                head, features = last.project.predictor.network, last.videos[video][1]
                scores = selection_scores(strategy.score, head, features, seed)
            candidates.append(Operation(self._asked[video], truth == UNKNOWN, scores))
        length = self._settings.clip_length
        picks = strategy.open(
            candidates, budget, clip_length=length, avoid_overlap=False, seed=seed
        )
        for operation, sample in picks:
            candidates[operation].asked[sample] = True

    def _train(self, number: int, report: Progress) -> PaperRound:
        phases = {
            video: np.where(self._asked[video], truth, UNKNOWN)
            for video, truth in self._truth.items()
        }
        labels = Labels(phases, self._names.names, self._answers)
        finetuning = replace(self._finetuning, out=self._finetuning.out / f"round-{number}")
        head = finetuning.on_operations(
            labels, self._sample_rate, self._settings.clip_length, report
        )
        encoder = load_encoder(finetuning.result)
        videos = {
            video: cached_features(video, encoder, self._sample_rate, finetuning.cache)
            for video in phases
        }
        whole_video = WholeVideoModel.learn(
            labels.with_features(videos), len(labels.phase_names), self._settings
        )
        predictor = PhasePredictor(head, whole_video)
        project = SimulatedProject(predictor, labels.phase_names, labels.answers)
        return PaperRound(project, finetuning, videos)


def answer_totals(clips: int, answers: int | None) -> list[int]:
    tenths = [ceil(clips * tenth / 10) for tenth in range(1, 11)]
    last = min(answers or tenths[_TENTHS - 1], clips)
    return sorted({min(total, last) for total in tenths})
