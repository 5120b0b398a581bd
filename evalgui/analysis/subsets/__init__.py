"""Some of the rows, judged at a threshold that was chosen on other rows."""
