"""Rows as points: encoding, the neighbour search and the 2-D map."""
