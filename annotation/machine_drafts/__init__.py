"""Translations that a machine drafts and a person post-edits."""
