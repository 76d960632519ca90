"""The R script for a study, its fixtures, and the comparison with them."""
