"""Results as people read them: sentences, tables and plots, with no Qt."""
