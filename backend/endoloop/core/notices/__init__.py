"""Telling people of work that waits for them, in the app and by mail."""
