"""Immutable, array-backed types that every feature acts on. No files, no printing."""
