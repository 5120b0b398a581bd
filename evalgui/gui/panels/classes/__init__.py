"""The overview of many classes or labels, and its tabs."""
