"""The copy that browsers play."""
