"""Reading traffic tables, and writing them back."""
