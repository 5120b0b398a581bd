"""Intervals and guarantees as sentences and tables."""
