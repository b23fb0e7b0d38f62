"""A dataset under review: what the pages, the commands and Python all call."""
