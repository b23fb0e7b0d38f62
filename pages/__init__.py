"""The dashboard: one file a page, holding layout only."""
