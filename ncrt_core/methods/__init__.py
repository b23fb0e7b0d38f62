"""The methods that judge labels, and the one rule that triages what they find."""
