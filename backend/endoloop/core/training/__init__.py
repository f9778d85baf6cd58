"""Rounds, and the models that they make."""
