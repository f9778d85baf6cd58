"""Which question to ask next, from saved scores. A clip is named by its last sample."""
