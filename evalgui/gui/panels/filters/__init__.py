"""The filter: its chips on the second line, their editor, and the menu entries that add to it."""
