"""Claim frames from a case's evidence, and links between them by natural language inference."""
