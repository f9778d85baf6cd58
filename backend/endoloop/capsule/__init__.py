"""The capsule loop: physicians read a study and sign its report."""
