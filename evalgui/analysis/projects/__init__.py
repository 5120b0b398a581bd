"""Projects: every choice, saved beside a reference to the data."""
