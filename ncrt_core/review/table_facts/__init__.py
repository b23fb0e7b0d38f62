"""Faults of a table that change no label: a module a check, and `checks.py` to run them."""
