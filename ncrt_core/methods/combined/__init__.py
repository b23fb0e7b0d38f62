"""The default method: several kinds of evidence, joined by an estimate of how labels go wrong."""
