"""The size of the next study, with or without a pilot."""
