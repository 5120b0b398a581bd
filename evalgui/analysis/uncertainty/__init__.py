"""The intervals of an analysis, and what to expect of a tuned threshold."""
