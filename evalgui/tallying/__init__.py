"""Reduces a table of any size to a tally, with DuckDB or Spark."""
