"""Fine-tuning an encoder on a simulation's training videos."""

from dataclasses import dataclass
from pathlib import Path

from endoloop.kit.progress import Progress, ignore_progress, part_of
from endoloop_worker.capsule.finetuning import finetune_on_studies
from endoloop_worker.encoders.encoder import Encoder
from endoloop_worker.simulation.cache import cached_stills
from endoloop_worker.simulation.capsule import segment_folder
from endoloop_worker.simulation.capsule_studies import StudyFolder
from endoloop_worker.simulation.phases import Labels
from endoloop_worker.surgical.finetuning import finetune_on_operations
from endoloop_worker.surgical.network import NLRCNet
from endoloop_worker.training.examples import OperationStills, StudyStills
from endoloop_worker.training.schedule import Schedule


@dataclass(frozen=True)
class Finetuning:
    pretrained: str
    schedule: Schedule
    out: Path
    """Gets the checkpoint, and the folder of the new encoder."""
    cache: Path

    @property
    def result(self) -> str:
        return str(self.out / "encoder")

    def on_operations(
        self,
        labels: Labels,
        sample_rate: float,
        clip_length: int,
        report: Progress = ignore_progress,
    ) -> NLRCNet:
        operations = [
            OperationStills(cached_stills(video, sample_rate, self.cache)[1], phases)
            for video, phases in labels.phases.items()
        ]
        return finetune_on_operations(
            self.pretrained,
            operations,
            len(labels.phase_names),
            clip_length,
            self.schedule,
            checkpoints=self.out,
            out=Path(self.result),
            report=report,
        )

    def on_studies(
        self,
        folder: StudyFolder,
        frozen: Encoder,
        whole_network: bool,
        report: Progress = ignore_progress,
    ) -> None:
        """The `frozen` encoder's features cut the segments whose labels are trained on."""
        packs = [cached_stills(source, None, self.cache)[1] for source in folder.sources.values()]
        segmented = segment_folder(folder, frozen, self.cache, part_of(report, 0, 0.1))
        studies = [
            StudyStills(pack, study.boundaries, study.labels)
            for pack, study in zip(packs, segmented, strict=True)
        ]
        finetune_on_studies(
            self.pretrained,
            studies,
            self.schedule,
            checkpoints=self.out,
            out=Path(self.result),
            report=part_of(report, 0.1, 1),
            whole_network=whole_network,
        )
