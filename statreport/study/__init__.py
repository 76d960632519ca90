"""The validated config, and every model of it split, fitted and scored."""
