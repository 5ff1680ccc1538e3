"""Answers made elsewhere: reading their files, matching them to a release, and storing them as runs."""
