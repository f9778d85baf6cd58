"""What a capsule project's findings can be."""
