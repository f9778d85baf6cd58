"""Projects, their members and their phases."""
