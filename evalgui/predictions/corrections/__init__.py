"""What a reader says of the labels, and how that reaches the rows. The data file is never written."""
