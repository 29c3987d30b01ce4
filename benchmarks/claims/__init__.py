"""Measures claim frames: their claimers, the links between them, and their cost."""
