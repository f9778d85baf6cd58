"""The list of studies: who has each, and how far it has come."""
