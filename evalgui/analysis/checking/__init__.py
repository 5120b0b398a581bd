"""Checking labels by hand: the marks, their table, and the random samples that are read blind."""
