"""Injecting label noise, and measuring how much of it a scan recovers."""
