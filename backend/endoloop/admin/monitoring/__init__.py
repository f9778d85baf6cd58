"""How the installation is doing: its status, its metrics and the log of requests."""
