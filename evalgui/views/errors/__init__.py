"""Weak spots, and labels that were checked by hand."""
