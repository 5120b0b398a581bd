"""The parts of the window: each reports intent and draws results."""
