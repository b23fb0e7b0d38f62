"""Review groups: similar rows that share a given class, and can be decided together."""

from ncrt_core.review.groups.finding import Grouper, group_worth, number_groups
from ncrt_core.review.groups.standing import Standing, take_stock
from ncrt_core.review.groups.values import ValueVotes

__all__ = ["Grouper", "Standing", "ValueVotes", "group_worth", "number_groups", "take_stock"]
