from endoloop.core.kinds import Kind
from endoloop.formats.cholec80.folders import PHASE_FILE_ENDING
from endoloop.formats.cholec80.tools import TOOL_FILE_ENDING
from endoloop.surgical import footage
from endoloop.surgical.datasets import freeze_tracks
from endoloop.surgical.exchange import exports, imports, tracks
from endoloop.surgical.phases.service import set_up
from endoloop.surgical.rounds import service as rounds
from endoloop.surgical.topics import TOPICS

KIND = Kind(
    video_noun="video",
    label_noun="phase",
    holds="phases",
    labeller="surgeon",
    adder="admin",
    is_played=True,
    asks_completeness=False,
    label_file_endings=(PHASE_FILE_ENDING, TOOL_FILE_ENDING),
    set_up=set_up,
    footage=footage,
    training=rounds,
    imports=imports,
    exports=exports,
    freeze_tracks=freeze_tracks,
    topics=TOPICS,
    tracks=tracks,
)
