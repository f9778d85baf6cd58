"""What has happened in a project, for its open pages."""
