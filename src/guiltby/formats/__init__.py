"""Readers and writers, one module a format, and identifier matching."""
