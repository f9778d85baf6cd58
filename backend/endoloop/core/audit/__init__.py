"""The append-only record of who viewed, changed, exported or signed what."""
