"""Comparing methods on a table with injected noise, by the two papers' protocols."""
