"""New footage is seen by nobody else until someone has looked at what to hide in it."""
