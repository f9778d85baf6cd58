"""A model as a folder, or that folder as one zip, which holds all that is needed to run it."""
