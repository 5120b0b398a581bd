"""The rows split by a column, or over time."""
