"""Whether probabilities can be believed, and what acting on them is worth."""
