"""Whether the probabilities can be believed, and what they are worth in use."""
