"""An original with its translations is a family. A translation is an item of its own, with one wording."""
