"""A column becomes segments: categories, bins or periods."""
