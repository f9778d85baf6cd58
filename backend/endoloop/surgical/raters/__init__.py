"""How far surgeons agree, and settling where they do not."""
