import numpy as np
import pytest

from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.explanations.verdicts import row_verdict
from tests.helpers import made_up_result

LIMITS = Thresholds(max_entropy=0.5, min_support=0.3, min_confidence=0.8)


def verdict(given=0, proposal=0, support=0.02, confidence=0.999, entropy=0.1, weighs_labels=True):
    row = {"proposal": proposal, "support": support, "confidence": confidence, "entropy": entropy}
    arrays = {name: np.array([value]) for name, value in row.items()}
    result = made_up_result([given], classes=("Benign", "DoS"), **arrays)
    return row_verdict(result, 0, result.status(LIMITS)[0], LIMITS, weighs_labels=weighs_labels)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({}, "Benign only 2% of the time, but the scan keeps that label: the classes may"),
        ({"confidence": 0.6}, "With both weighed, the scan is 60% sure that it is Benign."),
        ({"weighs_labels": False}, "keeps that label: in the end it finds no likelier class."),
        ({"support": 1}, "Benign over 99% of the time. The scan finds no likelier class."),
        ({"proposal": 1, "support": 0}, "under 1% of the time. The scan is over 99% sure"),
        ({"proposal": 1, "confidence": 0.6}, "60% sure that it is DoS, too little to call"),
        ({"proposal": 1, "entropy": 0.9}, "it is DoS, but those rows disagree too much"),
        ({"proposal": 1, "support": 0.4}, "only 40% of the time, which these thresholds count as"),
        ({"given": UNLABELLED, "proposal": 1, "confidence": 0.7}, "is 70% sure that it is DoS."),
    ],
)
def test_a_verdict_says_how_its_numbers_fit_together(row, words):
    assert words in verdict(**row)
