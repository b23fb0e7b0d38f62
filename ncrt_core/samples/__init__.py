"""Tables to try ncrt on: the synthetic demo, and the catalogue of public samples."""
