"""An operation's stored labels and predictions."""
