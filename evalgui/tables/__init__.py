"""A file becomes a table, whose cells are read as numbers, classes or dates."""
