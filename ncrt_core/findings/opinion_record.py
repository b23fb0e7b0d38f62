"""How far a second opinion can be believed, judged by the labels that nothing else doubts."""

from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.findings.checks.scattered import SURE
from ncrt_core.findings.opinion import ANY_ATTACK, ANY_BENIGN, SILENT, backs
from ncrt_core.findings.sample import FEWEST_IN_CLASS, FEWEST_ROWS, Sample, ScannedRows
from ncrt_core.findings.strength import Weighing, odds

LEAST_AGREEMENT = 0.4  # Cohen's kappa. Below it, the opinion is not used.
TRUST = ((0.95, 3), (0.85, 1.5), (0.65, 0.5), (LEAST_AGREEMENT, 0.25))  # from a kappa, a factor
RELIABLE_ALERTS = 0.75  # the same measure, for its alerts alone
EACH_CLASS = 200  # rows
MOST = 0.6  # of a group's, a finding's or a class's rows
LEAST_ALERTED = 0.2  # of a group's rows, however few attacks raise an alert
MOST_GROUPS = 60
LITTLE_SUPPORT, ENOUGH_HARD = 0.25, 30
KNOWS_MORE = 0.65  # of such rows' labels are backed. A model of the same columns backs a fifth.
IN_BETWEEN, OUTVOTED = 0.35, 0.6  # support
ECHOES = 0.4  # of its disputes are about such rows
SETTLES = 0.1  # of the rows in between are disputed, at the most
MOST_IF_ECHOING = 0.4
FEW_SLIPS = 0.005  # of the rows outside its blocks


def verdicts(rows: ScannedRows) -> IntVector:
    assert rows.opinion
    return rows.opinion.verdicts(rows.said, rows.class_of)


def disputed(rows: ScannedRows) -> BoolVector:
    """Attempted attacks and background traffic are neither, unless the opinion knows them."""
    assert rows.opinion
    codes, said = rows.data.labels.codes, verdicts(rows)
    is_clear = ~rows.neither_labels | np.isin(np.arange(len(rows.names)), rows.opinion.meaning)
    is_judged = rows.is_open & is_clear[codes] & (said != SILENT)
    return is_judged & ~backs(said, rows.class_of[codes], rows.benign)


def shared(rows: ScannedRows) -> BoolVector:
    """The scan doubts the label too, and likens the row to a class that the opinion names."""
    return (rows.is_noisy | rows.is_hard) & backs(verdicts(rows), rows.lookalike, rows.benign)


class OpinionRecord:
    """`explained` are the rows that the checks' strong findings hold."""

    def __init__(self, sample: Sample, explained: BoolVector) -> None:
        self._sample, self._rows = sample, sample.rows
        self.verdicts, self.is_disputed = verdicts(sample.rows), disputed(sample.rows)
        self.is_shared = shared(sample.rows)
        self.is_left = (self.verdicts != SILENT) & (sample.label != UNLABELLED) & ~explained
        self.is_staying = self.is_left & sample.is_suspect
        said, classes = (
            self.verdicts[self.is_left],
            sample.rows.class_of[sample.label[self.is_left]],
        )
        # A crude model gets the largest classes right, so each class also counts once.
        even = (
            fair_sample(rarity(classes) ** 2, EACH_CLASS * len(set(classes)), seed=0)
            if len(classes)
            else classes
        )
        self.agreement = min(
            _beyond_chance(said[part], classes[part], classes[part], sample.rows.benign)
            for part in (slice(None), even)
        )
        # An IDS may miss most attacks, and still be right when it speaks.
        attacks = np.unique(sample.rows.class_of[sample.attack_labels])
        self._is_alert = np.isin(
            self.verdicts, [ANY_ATTACK, *(attacks if len(attacks) == 1 else ())]
        )
        alerts = self._is_alert[self.is_left]
        self._alerts = _beyond_chance(said[alerts], classes[alerts], classes, sample.rows.benign)

    def trust(self, rows: IntVector) -> float:
        """A factor for the odds that it is right about those rows; 0 if it is not to be used."""
        overall = next((factor for least, factor in TRUST if self.agreement >= least), 0)
        is_alert = self._is_alert[rows].mean() > 0.5 * self.is_disputed[rows].mean()
        return max(overall, 1.0 * (is_alert and self._alerts >= RELIABLE_ALERTS))

    @cached_property
    def in_block(self) -> BoolVector:
        """The disputed rows of the groups that it disputes as fully as it can be expected to."""
        sample, staying = self._sample, self.is_staying
        group = self._rows.group[staying]
        groups = pd.Series(self.is_disputed[staying]).groupby(group).agg(["mean", "sum"])
        attacks = self.verdicts[self.is_left & sample.is_attack]
        is_called = ~np.isin(attacks, [ANY_BENIGN, *self._rows.benign])
        alerted = max(MOST * is_called.sum() / max(len(attacks), 1), LEAST_ALERTED)
        least = np.where(pd.Series(sample.is_benign[staying]).groupby(group).all(), alerted, MOST)
        blocks = groups["sum"][(groups["mean"] >= least) & (groups["sum"] >= FEWEST_ROWS)]
        return (
            self.is_disputed
            & staying
            & np.isin(self._rows.group, blocks.nlargest(MOST_GROUPS).index)
        )

    @cached_property
    def slips(self) -> float:
        """The share of clean rows that it disputes one by one."""
        clean = self.is_staying & ~self._rows.is_hard & ~self.in_block
        return float(self.is_disputed[clean].sum() / max(clean.sum(), 1))

    @cached_property
    def _knows_more(self) -> bool:
        rows = self._rows
        asked = self.is_staying & rows.is_hard & (rows.support < LITTLE_SUPPORT)
        backed = (asked & ~self.is_disputed & ~self.is_shared).sum()
        sided = backed + (asked & self.is_disputed).sum()
        return bool(sided >= ENOUGH_HARD and backed >= KNOWS_MORE * sided)

    @cached_property
    def only_echoes(self) -> bool:
        """A model that learnt these labels from these columns differs where the scan is unsure."""
        rows = self._rows
        asked = self.is_left & rows.is_open & (rows.confidence < SURE) | self.is_staying
        support, differs = rows.support[asked], self.is_disputed[asked]
        # Such a model slips on about half of the rows that lie between classes, and needs them.
        between = differs[(support > IN_BETWEEN) & (support < OUTVOTED)]
        settles = len(between) >= FEWEST_IN_CLASS and between.mean() <= SETTLES
        explained = min((support[differs] < OUTVOTED).sum(), 2 * len(between))
        return bool(explained >= ECHOES * differs.sum() and not (settles or self._knows_more))

    def weigh(self, rows: IntVector, weighing: Weighing) -> None:
        """Adds what is known of the opinion to the evidence about rows that it disputes."""
        weighing.odds *= self.trust(rows)
        is_by_alerts = self._is_alert[rows[0]] and self._alerts > self.agreement
        subject, kappa = (
            ("its alerts agree", self._alerts) if is_by_alerts else ("it agrees", self.agreement)
        )
        weighing.facts.append(
            f"Outside the strong findings, {subject} with the labels at {kappa:.2f}, where 0 is "
            "chance and 1 is perfect."
        )
        given, staying = self._rows.data.labels.codes, self.is_staying
        of_class = pd.Series(self.is_disputed[staying]).groupby(given[staying]).mean()
        weighing.add(
            pd.Series(given[rows]).map(of_class).mean() >= MOST,
            0.2,
            "It disputes most rows with such labels, so it may not know those classes.",
        )
        weighing.add(
            self._knows_more,
            2,
            "It backs most of the labels that the scan finds least support for, so it knows more "
            "than the columns do.",
        )
        if self.only_echoes:
            weighing.add(
                True,
                min(0.35, odds(MOST_IF_ECHOING) / weighing.odds),
                "It differs mostly where the scan is unsure, as a model that learnt from these "
                "columns would, so it may add nothing.",
            )
        elif self.in_block[rows].all():
            weighing.add(self.slips < FEW_SLIPS, 3, "It disputes hardly any other clean row.")


def _beyond_chance(
    said: IntVector, classes: IntVector, pool: IntVector, benign: list[int]
) -> float:
    """Cohen's kappa: how much better the verdicts fit their classes than they fit the pool's."""
    if not len(said):
        return 0.0
    given, sizes = np.unique(pool, return_counts=True)
    kinds, counts = np.unique(said, return_counts=True)
    chance = counts @ backs(kinds[:, None], given[None, :], benign) @ sizes / len(said) / len(pool)
    gain = backs(said, classes, benign).mean() - chance
    # Within three standard errors of chance, a few rows could vouch for an opinion by luck.
    is_real = gain > 3 * np.sqrt(chance * abs(1 - chance) / len(said))
    return round(float(gain / (1 - chance)), 2) if is_real else 0.0
