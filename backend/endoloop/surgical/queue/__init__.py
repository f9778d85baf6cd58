"""The surgical loop: clips to ask about, and the labels that answer them."""
