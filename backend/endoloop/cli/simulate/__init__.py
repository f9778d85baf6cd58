"""`endoloop simulate`: the service's loops, on folders."""
