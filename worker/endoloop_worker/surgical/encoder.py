"""What a phase model sees of a frame."""

from endoloop.methods.encoders import DINOV2_SMALL, LAST_LAYER, EncoderSpec
from endoloop_worker.encoders.poolings import Pooling

DEFAULT_SPEC = EncoderSpec(name=DINOV2_SMALL, patches=252, pooling=LAST_LAYER)
"""The class token of the whole picture, which at 16:9 is 294×168 pixels."""

POOLINGS = {LAST_LAYER: Pooling(lambda output: output.vector, "whole picture, area resize")}
