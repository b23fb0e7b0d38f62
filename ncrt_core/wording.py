"""Cells and counts as an analyst reads them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def cell_text(value: object, digits: int | None = 6) -> str:
    """With `digits` None, a number's text reads back as the very same number."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, precision=digits, trim="-")
    return str(value)


def short_number(value: float) -> str:
    """Three significant digits, except that whole parts keep all of theirs."""
    if abs(value) >= 100:
        return f"{value:.0f}"
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Sequence[str], most: int = 5) -> str:
    """As in a sentence: "a, b and c", or "a, b and 7 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
