"""A tally's counts become predictions."""
