"""Tallies: files of counts for each score and class."""
