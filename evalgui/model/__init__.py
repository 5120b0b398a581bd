"""The user's choices, and the results that follow from them."""
