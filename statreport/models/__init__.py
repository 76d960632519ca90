"""The fitted models, their summaries and their error measures."""
