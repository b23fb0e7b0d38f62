"""The colours of still pictures."""

from itertools import cycle, islice

from plotly.colors import qualitative

from ncrt_core.methods.triage import STATUS_WORDS

GREY, BLACK = "#94a1ae", "#222222"
STATUS_COLOURS = dict(zip(STATUS_WORDS, (GREY, "#e4611a", "#2f86d6", "#b07ac9"), strict=True))
DISTINCT = qualitative.Safe[:-1]  # safe for the colour-blind; its last is a grey


def distinct_colours(count: int) -> list[str]:
    return list(islice(cycle([*DISTINCT, *qualitative.Bold[:-1]]), count))
