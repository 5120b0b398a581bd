"""The Uncertainty tab, and the line beneath the slider about what to expect."""
