"""The combined model as people read it."""
