"""Retraining rounds."""
