"""Draws plots: with pyqtgraph on screen, and with a painter on paper."""
