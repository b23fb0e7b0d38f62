"""Stored datasets, scans and decisions, and the jobs that fill them."""
