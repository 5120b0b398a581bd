"""Several models of many classes or labels, on the same rows."""
