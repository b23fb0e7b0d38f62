"""Identical rows, of which flow tables are full."""

from ncrt_core.tables.twins import Twins, find_twins

__all__ = ["Twins", "find_twins"]
