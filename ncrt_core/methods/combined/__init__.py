"""The default method: several kinds of evidence, joined by an estimate of how labels go wrong."""

from ncrt_core.methods.combined.method import Combined

__all__ = ["Combined"]
