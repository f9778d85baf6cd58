"""What both kinds of project share. It never asks which kind it serves."""
