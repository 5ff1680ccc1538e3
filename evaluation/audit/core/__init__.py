"""Which items of a release to review first. docs/auditing.md gives the method."""
