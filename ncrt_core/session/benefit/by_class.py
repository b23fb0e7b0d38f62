"""The comparison class by class, on a held-out split or by cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.schema.duplicates import unique_rows
from ncrt_core.session.benefit.by_spot_check import MIN_CHECKED, Share
from ncrt_core.session.benefit.training import predict_twice, sampled
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.wording import counted

FOLDS = 3
SIDES = ("unchanged", "relabelled")

_ON_FOLDS = (
    "This can show whether the review made the rest of the table easier or harder to learn, and "
    "for which classes. It cannot show that the new labels are true. A relabelled row is scored "
    "against the review's own label, so a gain there says only that the change can be learnt. An "
    "error that the review missed counts as right. Folds share one capture, so new traffic will "
    "score lower."
)
_ON_SPLIT = (
    "This can show whether the export teaches a classifier that fits the test split better. It "
    "cannot show that the new labels are true. A split that was labelled in the same way has the "
    "same errors, and then a right correction shows as a loss."
)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    basis: str  # how it was made, in a sentence
    verdict: str
    limits: str  # what it can and cannot show
    gain: Share  # in accuracy, on the tested rows whose labels the review left alone
    # By class and side: the tested `rows`, and the share given that class `before` and `after`.
    classes: pd.DataFrame

    def __repr__(self) -> str:
        table = self.classes.to_string(float_format="{:.1%}".format, na_rep="")
        return "\n\n".join([self.basis, self.verdict, table, self.limits])

    @property
    def as_text(self) -> pd.DataFrame:
        """`classes` for a page."""
        lines = pd.DataFrame({"class": self.classes.index})
        for side in self.classes.columns.unique(0):
            own = self.classes[side]
            lines[f"{side} rows"] = own["rows"].to_numpy()
            lines[f"{side}: recall before → after"] = [
                f"{before:.1%} → {after:.1%}" if rows else ""
                for rows, before, after in own.to_numpy()
            ]
        return lines


def has_changes(plan: ExportPlan) -> bool:
    return bool(((plan.changed | ~plan.written) & ~plan.session.data.held_out).any())


def compare_by_class(plan: ExportPlan) -> Comparison:
    if not has_changes(plan):
        raise InputError("No training row has changed, so there is nothing to compare.")
    session, held_out = plan.session, plan.session.data.held_out
    can_test = (session.decided.label != UNLABELLED) & ~plan.removed
    has_split = (held_out & can_test).sum() >= MIN_CHECKED
    training = sampled(plan, ~held_out)
    tested = sampled(plan, held_out & can_test) if has_split else training[can_test[training]]
    twins = unique_rows(session.data.features.iloc[np.append(training, tested)]).of_row
    of_training, of_tested = np.split(twins, [len(training)])
    if has_split:
        predicted = predict_twice(plan, training[~np.isin(of_training, of_tested)], tested)
        how = f"scored on {counted(len(tested), 'held-out row')}"
    else:
        fold = np.random.default_rng(0).permutation(twins.max() + 1) % FOLDS
        predicted = np.empty((2, len(tested)), dtype=int)
        for number in np.unique(fold[of_tested]):
            asked, rest = fold[of_tested] == number, training[fold[of_training] != number]
            predicted[:, asked] = predict_twice(plan, rest, tested[asked])
        how = f"cross-validated in {FOLDS} folds of {counted(len(tested), 'row')}"
    basis = (
        f"One forest learnt from the file's labels and another from the export's. Both were {how}, "
        "and neither saw a row that it was asked about, or an identical one."
    )
    hits = _hits(plan, tested, predicted).assign(twins=of_tested)
    gain = _gain(hits[hits["side"] == SIDES[0]])
    limits = _ON_SPLIT if has_split else _ON_FOLDS
    return Comparison(basis, _verdict(hits, gain), limits, gain, _by_class(hits))


def _hits(plan: ExportPlan, tested: IntVector, predicted: np.ndarray) -> pd.DataFrame:
    decided = plan.session.decided
    label = decided.label[tested]
    side = spell(SIDES, (label != decided.original[tested]).astype(int))
    before, after = predicted == label
    return pd.DataFrame(
        {"class": spell(decided.names, label), "side": side, "before": before, "after": after}
    )


def _gain(hits: pd.DataFrame) -> Share:
    """Identical rows win or lose together, so each set of them counts as one draw."""
    if hits.empty:
        return Share(0, -1, 1)
    change = hits["after"].astype(int) - hits["before"]
    spread = (change - change.mean()).groupby(hits["twins"]).sum()
    margin = 1.96 * np.sqrt((spread**2).sum() + 1) / len(hits)  # never quite none
    return Share(change.mean(), change.mean() - margin, change.mean() + margin)


def _by_class(hits: pd.DataFrame) -> pd.DataFrame:
    figures = {"rows": ("after", "size"), "before": ("before", "mean"), "after": ("after", "mean")}
    classes = hits["class"].value_counts().index
    sides = {
        side: own.groupby("class")
        .agg(**figures)
        .reindex(classes)
        .fillna({"rows": 0})
        .astype({"rows": int})
        for side in SIDES
        if len(own := hits[hits["side"] == side])
    }
    return pd.concat(sides, axis="columns")


def _verdict(hits: pd.DataFrame, gain: Share) -> str:
    kept, moved = (hits[hits["side"] == side] for side in SIDES)
    outcome = "a gain" if gain.low > 0 else "a loss" if gain.high < 0 else "no clear change"
    said = []
    if len(kept):
        said.append(
            f"On the {counted(len(kept), 'row')} whose labels the review left alone, accuracy goes "
            f"from {kept['before'].mean():.1%} to {kept['after'].mean():.1%}: {outcome} "
            f"({100 * gain.low:+.2f} to {100 * gain.high:+.2f} points, as a 95% interval)."
        )
    if len(moved):
        said.append(
            f"Of {counted(len(moved), 'relabelled row')}, it gives the new label to "
            f"{moved['before'].mean():.0%} before the review, and to "
            f"{moved['after'].mean():.0%} after."
        )
    return " ".join(said)
