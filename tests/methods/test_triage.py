import numpy as np
import pytest

from ncrt_core.methods.triage import Status, Thresholds, triage


@pytest.mark.parametrize(
    ("label", "entropy", "support", "proposal", "confidence", "status"),
    [
        (0, 1.0, 0.5, 1, 1.0, Status.CLEAN),
        (0, 0.6, 0.49, 1, 0.8, Status.NOISY),
        (0, 0.61, 0.49, 1, 0.8, Status.HARD),
        (0, 0.6, 0.49, 1, 0.79, Status.HARD),
        (0, 0.6, 0.49, 0, 0.8, Status.HARD),
        (-1, 0.0, 0.0, 1, 1.0, Status.UNLABELLED),
    ],
)
def test_each_threshold_includes_its_own_value(
    label, entropy, support, proposal, confidence, status
):
    row = np.array([[label], [proposal], [entropy], [support], [confidence]])
    assert triage(*row, Thresholds(0.6, 0.5, 0.8)) == [status]
