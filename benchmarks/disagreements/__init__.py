"""Conflicts and hypotheses on cases with planted disagreements. README.md gives their format."""
