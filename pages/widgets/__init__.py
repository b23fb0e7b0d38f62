"""Pieces that pages share, and the Python half of each browser component."""
