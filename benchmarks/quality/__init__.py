"""How many wrong labels are found, and how many right ones are harmed."""
