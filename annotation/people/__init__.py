"""Accounts, signing in, the team, and leaving it."""
