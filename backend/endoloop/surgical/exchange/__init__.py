"""Phase labels from files, and into them."""
