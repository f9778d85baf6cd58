"""Hiding parts of a video, and discarding all that was made from what they showed."""
