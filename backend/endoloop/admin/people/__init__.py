"""What admins do to accounts, and to the work that their owners hold."""
