"""Each kind of job: load, compute, save."""
