"""Entity linking and relations: python -m benchmarks.linking places|reference|relations|growth."""
