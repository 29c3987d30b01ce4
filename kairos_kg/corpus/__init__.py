"""Sorts a mixed stream of documents into cases, one for each incident."""
