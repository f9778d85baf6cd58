"""Work across subjects: people, erasure, backup, monitoring and the audit log's search."""
