"""Labels along a video, as plain arrays and ranges."""

UNKNOWN = -1
"""Stands for "no label here" in an array of phase indices."""
