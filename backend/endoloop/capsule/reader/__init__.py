"""The capsule loop: what a model flagged in a study, and what physicians made of it."""
