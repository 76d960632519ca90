"""R's own habits: random numbers, collation, number formats and printed tables."""
