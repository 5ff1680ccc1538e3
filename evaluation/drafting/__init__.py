"""Having a model draft the translations that wait."""
