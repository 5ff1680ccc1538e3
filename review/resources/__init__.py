"""django-import-export's resources. Name them by dotted path: the library takes a while to load."""
