"""Leases and processes: running each job, and keeping house between them."""
