"""Which columns measure the same thing in opposite directions."""

from collections.abc import Iterator, Sequence

from ncrt_core.io.names import words
from ncrt_core.known_columns import KNOWN

_OUT, _BACK = ">", "<"
_SIDES = {
    word: side
    for pair in KNOWN.directions.words
    for word, side in zip(pair, (_OUT, _BACK), strict=True)
}


def reverse_pairs(
    names: Sequence[str], known: Sequence[tuple[str, str]]
) -> tuple[tuple[str, str], ...]:
    """The `known` pairs, and those that the names show. No column is in two."""
    pairs, paired = list(known), {name for pair in known for name in pair}
    by_key = {"".join(_stems(name)): name for name in reversed(names)}
    for name in names:
        for key in _reversed_keys(_stems(name)):
            other = by_key.get(key, name)
            if other != name and paired.isdisjoint((name, other)):
                pairs.append((name, other))
                paired.update((name, other))
    return tuple(pairs)


def _stems(name: str) -> list[str]:
    """So that `Total Fwd Packet` and `Total Backward Packets` differ only in direction."""
    return [_SIDES.get(word, word.removesuffix("s") or word) for word in words(name)]


def _reversed_keys(stems: list[str]) -> Iterator[str]:
    """What the reverse of an outward column may be called."""
    key = "".join(stems)
    if _OUT in key and _BACK not in key[: key.index(_OUT)]:
        yield key.translate(str.maketrans(_OUT + _BACK, _BACK + _OUT))
    for out, back in KNOWN.directions.other_words:
        if out in stems:
            yield "".join(back if stem == out else stem for stem in stems)
    for out, back in KNOWN.directions.prefixes:
        if key.startswith(out) and key != out:
            yield back + key.removeprefix(out)
