import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def flows():
    """1,200 rows in three well-separated classes: a half, a third and a sixth."""
    rng, truth = np.random.default_rng(0), np.resize([0, 0, 0, 1, 1, 2], 1200)
    values = np.exp(rng.normal(size=(1200, 6)) + 5 * np.tile(np.eye(3), 2)[truth])
    frame = pd.DataFrame(values.round(4), columns=[f"size{n}" for n in range(6)])
    return frame.assign(label=np.array(["benign", "dos", "probe"])[truth])


@pytest.fixture
def short_training(monkeypatch):
    """Enough for three separate classes."""
    from ncrt_core.methods.papers.network import Schedule

    schedule = Schedule(epochs=1, min_steps=60, max_steps=60, learning_rate=5e-3)
    monkeypatch.setattr("ncrt_core.experiments.classifier.SCHEDULE", schedule)
