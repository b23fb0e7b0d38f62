"""A module for each way in which labelling fails. docs/findings.md describes them."""
