"""Which column is what, judged from names and values together."""
