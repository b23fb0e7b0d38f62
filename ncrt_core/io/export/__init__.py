"""Writing a table's files again, with some cells and rows changed."""
