"""Conflicts between sources, belief, and the competing hypotheses that follow from them."""
