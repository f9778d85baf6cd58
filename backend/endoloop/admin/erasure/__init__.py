"""Deleting a video with every trace of it, and naming the models that learned from it."""
