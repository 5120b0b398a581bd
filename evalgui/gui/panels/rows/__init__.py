"""The list of rows."""
