"""Score bands and the KS plot."""
