"""Draws the model's plots with pyqtgraph."""
