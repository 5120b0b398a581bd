"""The user's choices, and the numbers that follow from them."""
