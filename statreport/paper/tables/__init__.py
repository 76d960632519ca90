"""What each table of the paper shows."""
