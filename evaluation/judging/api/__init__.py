"""The API for judging."""
