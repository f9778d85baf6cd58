"""How good a timeline, a reading or an agreement is."""
