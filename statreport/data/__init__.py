"""A user's file to a clean DataFrame."""
