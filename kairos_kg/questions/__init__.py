"""Questions that a case answers across sentences, and those that it leaves open."""
