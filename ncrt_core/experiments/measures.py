"""What is measured in each cell. A figure that would divide by nothing is left out."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.pipeline.injection.recovery import detection_scores

Figures = dict[str, float]  # by the names in MEASURES


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str
    lower_is_better: bool = False
    unit: str = "%"

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})"


OF_LABELS = {
    "wrong_left": Measure(
        "Wrong labels left", "Among the training rows that the method kept.", lower_is_better=True
    ),
    "removed": Measure("Errors removed", "The fall in wrong labels, as a share of those injected."),
    "kept": Measure("Rows kept", "Some baselines leave doubtful rows out instead of mending them."),
    "precision": Measure(
        "Detection precision", "Of the rows changed or left out, those that were wrong."
    ),
    "recall": Measure("Detection recall", "Of the wrong labels, those changed or left out."),
    "seconds": Measure("Time", "The method's own, by the clock.", lower_is_better=True, unit="s"),
}
_TAUGHT = "Of one classifier, trained on the method's output"
OF_TEST = {
    "accuracy": Measure("Accuracy", f"{_TAUGHT}."),
    "macro_f1": Measure("Macro-F1", f"{_TAUGHT}. Rare classes count in full."),
    "attack_precision": Measure("Attack precision", f"{_TAUGHT}: any attack against benign."),
    "attack_recall": Measure("Attack recall", f"{_TAUGHT}: any attack against benign."),
    "attack_f1": Measure("Attack F1", f"{_TAUGHT}: any attack against benign."),
}
NOVEL = "novel_"
OF_NOVEL = {
    NOVEL + name: Measure(f"{measure.title}, no twins", "On test rows with no twin in training.")
    for name, measure in OF_TEST.items()
}
MEASURES = OF_LABELS | OF_TEST | OF_NOVEL
SECTIONS = {
    "Training labels": OF_LABELS,
    "Classifier, on all test rows": OF_TEST,
    "Classifier, on test rows with no twin in training": OF_NOVEL,
}


def _percents(**shares: float) -> Figures:
    return {name: float(100 * share) for name, share in shares.items() if not np.isnan(share)}


def measure_labels(truth: IntVector, given: IntVector, cleaned: IntVector) -> Figures:
    """A row counts as detected if it was changed or left out."""
    kept, injected = cleaned != UNLABELLED, given != truth
    wrong = (kept & (cleaned != truth)).sum()
    precision, recall, _ = detection_scores(injected, cleaned != given)
    return _percents(
        wrong_left=wrong / (kept.sum() or np.nan),
        removed=1 - wrong / (injected.sum() or np.nan),
        kept=kept.mean(),
        precision=precision,
        recall=recall,
    )


def _on_rows(truth: IntVector, predicted: IntVector, benign: tuple[int, ...]) -> Figures:
    from sklearn.metrics import accuracy_score, f1_score  # slow to load, and pages read this module

    if not len(truth):
        return {}
    macro_f1 = f1_score(truth, predicted, labels=np.unique(truth), average="macro")
    figures = _percents(accuracy=accuracy_score(truth, predicted), macro_f1=macro_f1)
    if not benign:
        return figures
    precision, recall, f1 = detection_scores(~np.isin(truth, benign), ~np.isin(predicted, benign))
    return figures | _percents(attack_precision=precision, attack_recall=recall, attack_f1=f1)


def measure_predictions(
    truth: IntVector, predicted: IntVector, novel: BoolVector, benign: tuple[int, ...]
) -> Figures:
    """Macro-F1 is the mean over the classes that the rows truly have."""
    apart = _on_rows(truth[novel], predicted[novel], benign)
    return _on_rows(truth, predicted, benign) | {NOVEL + name: x for name, x in apart.items()}
