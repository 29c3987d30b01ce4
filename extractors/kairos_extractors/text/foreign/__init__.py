"""Carries the words of Spanish, Russian and Ukrainian over into English."""
