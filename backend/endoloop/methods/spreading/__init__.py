"""From a few answers to a phase for every sample."""
