"""Tests between two models on the same rows."""
