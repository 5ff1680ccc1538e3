"""What an item is, and other facts that need no database."""
