"""Taking an item, answering it blind, and giving a verdict."""
