"""Training an encoder on pictures, where a quick round trains only on its features."""
