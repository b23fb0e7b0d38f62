"""A finding's strength, from the facts for and against it."""

from dataclasses import dataclass, field

MOST_STRENGTH = 0.95  # no check sees the packets


def odds(strength: float) -> float:
    return strength / (1 - strength)


@dataclass
class Weighing:
    """Starts from the odds that rows picked in this way are wrong. Each fact multiplies them."""

    odds: float
    facts: list[str] = field(default_factory=list)

    def add(self, holds: object, factor: float, fact: str = "") -> None:
        if holds:
            self.odds *= factor
            self.facts += [f"Against it: {fact[:1].lower()}{fact[1:]}" if factor < 1 else fact]

    @property
    def strength(self) -> float:
        return round(min(self.odds / (1 + self.odds), MOST_STRENGTH), 2)

    @property
    def evidence(self) -> tuple[str, ...]:
        return tuple(self.facts)
