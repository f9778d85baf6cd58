"""Labels into a project from files, and out of it again."""
