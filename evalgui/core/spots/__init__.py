"""The search for groups of rows with too many errors."""
