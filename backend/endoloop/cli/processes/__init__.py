"""The commands that keep running: the server, its workers and the demo."""
