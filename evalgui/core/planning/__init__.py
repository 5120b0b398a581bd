"""The size of a study that is still to be made."""
