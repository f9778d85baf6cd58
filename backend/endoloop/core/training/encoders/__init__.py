"""The encoder that a project works with, and those that its models were trained on."""
