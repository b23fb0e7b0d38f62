"""One scan: its config, the fitted object and its result, in memory or on a cluster."""
