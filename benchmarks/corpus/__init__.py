"""Sorting a corpus into cases, and running it at scale."""
