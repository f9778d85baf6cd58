"""Background work. The database owns its state; the broker only wakes workers."""
