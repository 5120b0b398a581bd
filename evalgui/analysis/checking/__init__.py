"""Checking labels by hand: the marks, and the random samples that are read blind."""
