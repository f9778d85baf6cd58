"""Models that leave a project as one file, and those that arrive as one."""
