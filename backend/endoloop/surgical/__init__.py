"""The surgical loop: surgeons label an operation's phases."""
