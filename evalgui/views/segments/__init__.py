"""Segments and a second file as findings, tables and plots."""
