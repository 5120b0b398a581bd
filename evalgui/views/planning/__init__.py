"""A planned study in words and as a plot."""
