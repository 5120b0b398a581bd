"""Asking for a tally, and what opening one means for the choices."""
