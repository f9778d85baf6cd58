"""What each operation's labels come to, stored so that no figure of a project reads them all."""
