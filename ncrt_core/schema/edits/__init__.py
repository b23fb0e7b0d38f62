"""New labels as changes to cells, in the label column and in those that restate it."""
