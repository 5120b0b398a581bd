"""Calibration, net benefit, gains and lift as tables and plots."""
