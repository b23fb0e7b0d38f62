"""What is measured in each cell. A figure that would divide by nothing is left out."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector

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
    "precision": Measure("Detection precision", "Of the rows changed or left out, those spoiled."),
    "recall": Measure("Detection recall", "Of the spoiled rows, those changed or left out."),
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


def _percents(**fractions: tuple[float, float]) -> Figures:
    return {name: float(100 * part / whole) for name, (part, whole) in fractions.items() if whole}


def judge_labels(truth: IntVector, given: IntVector, cleaned: IntVector) -> Figures:
    """A row counts as detected if it was changed or left out."""
    kept, spoiled, detected = cleaned != UNLABELLED, given != truth, cleaned != given
    wrong, caught = (kept & (cleaned != truth)).sum(), (spoiled & detected).sum()
    return _percents(
        wrong_left=(wrong, kept.sum()),
        removed=(spoiled.sum() - wrong, spoiled.sum()),
        kept=(kept.sum(), len(kept)),
        precision=(caught, detected.sum()),
        recall=(caught, spoiled.sum()),
    )


def _judge(truth: IntVector, predicted: IntVector, benign: int | None) -> Figures:
    present = np.unique(truth)
    hits = [((truth == c) & (predicted == c)).sum() for c in present]
    sizes = [(truth == c).sum() + (predicted == c).sum() for c in present]
    figures = _percents(
        accuracy=(sum(hits), len(truth)), macro_f1=(2 * np.divide(hits, sizes).sum(), len(present))
    )
    if benign is None:
        return figures
    attack, alarm = truth != benign, predicted != benign
    caught = (attack & alarm).sum()
    return figures | _percents(
        attack_precision=(caught, alarm.sum()),
        attack_recall=(caught, attack.sum()),
        attack_f1=(2 * caught, attack.sum() + alarm.sum()),
    )


def judge_predictions(
    truth: IntVector, predicted: IntVector, novel: BoolVector, benign: int | None
) -> Figures:
    """Macro-F1 is the mean over the classes that the rows truly have."""
    apart = _judge(truth[novel], predicted[novel], benign)
    return _judge(truth, predicted, benign) | {NOVEL + name: x for name, x in apart.items()}
