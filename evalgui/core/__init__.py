"""The mathematics, on numpy arrays."""
