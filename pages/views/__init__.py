"""The parts of each page, in a folder for each."""
