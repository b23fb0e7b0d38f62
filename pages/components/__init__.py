"""The Python half of each browser component in assets/."""
