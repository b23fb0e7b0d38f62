"""What every part of a page may use: safe text, inputs, and the tab's state."""
