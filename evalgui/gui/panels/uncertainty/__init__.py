"""The Uncertainty tab, and the estimates that other panels share."""
