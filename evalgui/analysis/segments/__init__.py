"""The figures of each segment, and of a second file."""
