"""More proteins like those of one list, from the evidence alone."""
