"""A file becomes a table; a table and column roles become predictions."""
