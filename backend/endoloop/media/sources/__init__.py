"""Videos, folders and zips, read as frames."""
