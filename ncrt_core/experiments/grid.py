"""What an experiment runs: every method under every noise, rate and seed."""

from collections.abc import Collection
from dataclasses import dataclass

from ncrt_core.errors import InputError
from ncrt_core.experiments.catalogue import COMPARED_METHODS, REFERENCES

MAX_SEEDS = 100


@dataclass(frozen=True)
class Cell:
    noise: str
    rate: float
    seed: int
    method: str

    def __str__(self) -> str:
        return f"{self.method} at {self.noise}-{self.rate:g}, seed {self.seed}"


@dataclass(frozen=True)
class Grid:
    noises: tuple[str, ...]  # each a kind, or several joined by "+"
    rates: tuple[float, ...]  # in percent
    methods: tuple[str, ...]  # the first is tested against the others
    seeds: int = 5
    train_rows: int | None = None  # left out: 10,000, or half of a smaller table

    def __str__(self) -> str:
        rates = ", ".join(map("{:g}".format, self.rates))
        return f"{', '.join(self.noises)} at {rates}%: {', '.join(self.methods)}"

    def checked(self, own_methods: Collection[str] = ()) -> "Grid":
        """With repeats gone, rates in order, and a researcher's own methods in front."""
        # Late, because the command line's grammar reads the presets and must load no pandas.
        from ncrt_core.pipeline.injection.noise import MAX_RATE, mixture

        methods = tuple(dict.fromkeys([*own_methods, *self.methods]))
        for noun, chosen in (("noise", self.noises), ("rate", self.rates), ("method", methods)):
            if not chosen:
                raise InputError(f"An experiment needs at least one {noun}.")
        for rate in self.rates:
            if not 0 <= rate <= MAX_RATE:
                raise InputError(f"A noise rate runs from 0 to {MAX_RATE:g}, not {rate:g}.")
        for name in methods:
            if name in own_methods and name in COMPARED_METHODS.keys() | REFERENCES.keys():
                raise InputError(f'"{name}" is the name of a built-in method. Choose another.')
            if name not in own_methods and name not in COMPARED_METHODS:
                known = ", ".join(COMPARED_METHODS)
                raise InputError(f'There is no method "{name}". Choose from {known}.')
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"An experiment takes 1 to {MAX_SEEDS} seeds, not {self.seeds}.")
        noises = tuple(dict.fromkeys(mixture(noise.split("+")) for noise in self.noises))
        rates = tuple(sorted(set(map(float, self.rates))))
        return Grid(noises, rates, methods, self.seeds, self.train_rows)

    @property
    def cells(self) -> list[Cell]:
        """Seed by seed, so that a grid stopped early still has whole curves."""
        return [
            Cell(noise, rate, seed, method)
            for seed in range(self.seeds)
            for noise in self.noises
            for rate in self.rates
            for method in (*REFERENCES, *self.methods)
        ]
