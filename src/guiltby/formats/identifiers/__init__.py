"""Which names, in different files, mean the same protein."""
