"""Feeds the readers damaged files. Anything but a result or a KairosError is a crash."""
