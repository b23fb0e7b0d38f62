"""The result files as the tables and sentences in the docs."""
