"""Controls that know nothing of classifiers."""
