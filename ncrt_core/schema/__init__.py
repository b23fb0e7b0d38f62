"""What a table's columns mean: labels, roles, flow fields, hold-outs and filters."""
