"""Weak spots: where a model fails, and whether that holds in other sets."""
