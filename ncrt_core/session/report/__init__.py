"""HTML that loads nothing and runs nothing: the review's report, and a scan in a notebook."""
