"""The timeline editor: whole operations, drawn and confirmed by a surgeon."""
