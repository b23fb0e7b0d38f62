"""NCRT and SilentSentinel, and everything that needs torch."""
