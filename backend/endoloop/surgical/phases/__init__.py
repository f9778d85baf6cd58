"""A surgical project's phases."""
