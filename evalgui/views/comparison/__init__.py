"""The comparison of models as a verdict, tables and plots."""
