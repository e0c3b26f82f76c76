"""The speed table. Each module here has `measure() -> list[Row]`."""
