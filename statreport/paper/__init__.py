"""A study to a format-neutral document: prose, tables and figures."""
