"""What a capsule round learns from."""
