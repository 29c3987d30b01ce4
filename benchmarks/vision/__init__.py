"""Measures what is read and seen in pictures: `python -m benchmarks.vision --help`."""
