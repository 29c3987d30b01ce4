"""Tries each stated limit on input, just within it and just past it."""
