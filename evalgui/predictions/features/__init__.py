"""The other columns of a file, coded for the search for weak spots."""
