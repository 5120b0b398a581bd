"""Intervals, guarantees and optimism for the targets of an analysis. Import from the modules."""
