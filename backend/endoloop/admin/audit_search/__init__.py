"""The audit log as admins read it, with the names that its entries do not keep."""
