"""What every layer stands on: database, storage, settings, logs and errors."""
