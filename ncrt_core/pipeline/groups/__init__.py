"""Review groups: similar rows that share a given class, and can be decided together."""
