"""Cross-validation, time splits and comparisons of methods."""
