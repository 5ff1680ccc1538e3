"""Events, the audit log, notices and mail."""
