"""What a phase model sees of a frame."""

from endoloop.methods.encoders import LAST_LAYER, RESNET_50, EncoderSpec
from endoloop_worker.encoders.poolings import Pooling

DEFAULT_SPEC = EncoderSpec(name=RESNET_50, pooling=LAST_LAYER)

POOLINGS = {LAST_LAYER: Pooling(lambda output: output.vector, "whole picture, area resize")}
