"""Trained models, and the record of how each was made."""
