"""Comparing methods on a table that is spoiled on purpose, by the two papers' protocols."""
