from endoloop.capsule import footage
from endoloop.capsule.datasets import freeze_tracks
from endoloop.capsule.exchange import exports, imports
from endoloop.capsule.finding_types.service import set_up
from endoloop.capsule.rounds import service as rounds
from endoloop.capsule.topics import TOPICS
from endoloop.core.kinds import Kind

KIND = Kind(
    video_noun="study",
    label_noun="finding type",
    holds="findings",
    labeller="physician",
    adder="physician",
    is_played=False,
    is_swallowed=True,
    asks_completeness=True,
    label_file_endings=("/findings.csv", "/metadata.csv"),
    set_up=set_up,
    footage=footage,
    training=rounds,
    imports=imports,
    exports=exports,
    freeze_tracks=freeze_tracks,
    topics=TOPICS,
)
