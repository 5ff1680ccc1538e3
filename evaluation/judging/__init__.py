"""Rating free-text replies: model judges, a gate on their agreement, and people for the rest."""
