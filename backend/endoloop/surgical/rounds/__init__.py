"""What a surgical round learns from, and shows afterwards."""
