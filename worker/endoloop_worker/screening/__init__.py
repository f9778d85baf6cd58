"""What ingest proposes to hide: frames outside the body, and text burnt into the picture."""
