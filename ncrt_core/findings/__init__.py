"""Findings: sets of rows whose labels went wrong for one likely cause."""
