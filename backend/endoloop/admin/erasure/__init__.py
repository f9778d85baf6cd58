"""Deleting a video with every trace of it, and perhaps the models that learned from it."""
