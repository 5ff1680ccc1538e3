"""Defects that are found in an item after its release."""
