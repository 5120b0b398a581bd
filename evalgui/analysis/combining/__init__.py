"""One more model, made by a logistic regression on the scores of others."""
