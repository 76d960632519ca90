"""What each figure of the paper shows."""
