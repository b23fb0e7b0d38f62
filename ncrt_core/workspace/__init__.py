"""Storage and background jobs."""
