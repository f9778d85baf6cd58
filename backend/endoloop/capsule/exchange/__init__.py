"""Findings from files, and into them."""
