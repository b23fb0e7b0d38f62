"""Rows as points: encoding, learned features, neighbours, propagation and the 2-D map."""
