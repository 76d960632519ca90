"""The pipeline from a config to files on disk."""
