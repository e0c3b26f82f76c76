"""Downloads from the public services."""
