"""What is derived from evidence without labels, once, and cached by content."""
