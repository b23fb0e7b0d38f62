"""From a table to a scan: noise injection, the scan itself and its metrics."""
