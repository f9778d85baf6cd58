"""Lesions in capsule studies: patch scores, under the segment graph of Adewole et al., 2021."""
