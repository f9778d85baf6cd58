"""Label Studio's `timelinelabels`."""
