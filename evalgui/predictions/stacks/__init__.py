"""Files that hold each case more than once: for several models, tasks or repeats of a cross-validation."""
