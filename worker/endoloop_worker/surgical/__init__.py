"""Surgical phase recognition on cached features: online, and from the whole video."""
