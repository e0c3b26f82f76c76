"""Nearest neighbours that also vote for terms similar to their own."""
