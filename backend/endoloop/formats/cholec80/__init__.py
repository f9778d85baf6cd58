"""Cholec80's files and folders."""
