"""A project's settings, guidelines and terms."""
