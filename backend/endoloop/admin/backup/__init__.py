"""Backups: a folder of rows and files, which either database can be restored from."""
