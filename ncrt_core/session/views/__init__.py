"""What the browser components and tables show, as plain data."""
