"""The corrected table, and the change log and report that go with it."""
