"""What admins do to accounts and memberships, and to the work that people hold."""
