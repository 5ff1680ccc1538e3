"""Legal takedowns: removing an item or a source from the project and from its releases."""
