"""Splits and measures of accuracy, as pure functions."""
