"""The speed tables. Each module here has a `measure()`, which gives rows or whole tables."""
