"""Logistic regression, which is all the fitting that evalgui does."""
