"""What goes into a paper: its table, its results in words, and the flow of its counts."""
