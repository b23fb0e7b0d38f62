"""Accepting every proposal does no harm where the columns cannot dispute the labels."""

import numpy as np
import pandas as pd

from ncrt_core.cli import main


def test_a_class_that_the_columns_cannot_see_is_named_and_exported_as_it_was(tmp_path, capsys):
    rng = np.random.default_rng(0)
    flows = pd.DataFrame(rng.lognormal(3, 1, (1000, 4))).add_prefix("size_")
    flows["label"] = rng.choice(["Benign", "Infiltration"], 1000, p=[0.93, 0.07])
    path, out = tmp_path / "flows.csv", tmp_path / "corrected.csv"
    flows.to_csv(path, index=False)
    where = [str(path), "--workspace", str(tmp_path / "workspace")]
    assert main(["scan", *where]) == 0
    assert "These columns cannot tell Benign from Infiltration" in capsys.readouterr().out
    assert main(["export", *where, "--accept-all", "--out", str(out)]) == 0
    assert out.read_bytes() == path.read_bytes()
