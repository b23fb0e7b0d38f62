import json
from pathlib import Path

import pandas as pd
import pytest

import ncrt_core
from ncrt_core.samples.demo import demo_flows
from tests.helpers import ROOT, small_flows

BASELINE = ("--baseline", "known.json")


def test_it_fails_on_the_web_attacks_and_passes_once_they_are_corrected(ncrt, public_data):
    (path,) = ncrt_core.public_sample("cic-ids2017-web")
    assert "FAIL  no-payload" in ncrt("check", path, code=1)
    flows, mends = pd.read_csv(path), pd.read_csv(ROOT / "benchmarks/corrections" / path.name)
    flows.loc[mends["row"], "Label"] = mends["true"].to_numpy()
    flows.to_csv("corrected.csv", index=False)
    assert "Passed" in ncrt("check", "corrected.csv")
    assert [path.name for path in Path().iterdir()] == ["corrected.csv"]


def test_a_baseline_holds_when_rows_are_shuffled_and_added_but_not_for_a_new_fault(ncrt):
    flows, truth = demo_flows()
    is_scan = (flows["src_ip"] == "192.168.10.8") & (truth == "Port scan")
    flows[~is_scan].sample(frac=0.9, random_state=0).to_csv("flows.csv", index=False)
    ncrt("check", "flows.csv", *BASELINE, "--update-baseline")
    flows[~is_scan].sample(frac=1, random_state=1).to_csv("flows.csv", index=False)
    assert "Passed" in ncrt("check", "flows.csv", *BASELINE)
    flows.to_csv("flows.csv", index=False)
    said = json.loads(ncrt("check", "flows.csv", *BASELINE, "--json", code=1))
    assert [found["kind"] for found in said["findings"] if found["fails"]] == ["unlisted-scan"]
    findings = ncrt_core.scan("flows.csv").findings
    pd.testing.assert_frame_equal(
        pd.DataFrame(said["findings"]).set_index("group")[list(findings)], findings
    )
    assert findings["id"].is_unique


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--update-baseline",), "Name the file"),
        (BASELINE, "no baseline known.json"),
        (("--baseline", "flows.csv", "--update-baseline"), "never overwritten"),
        (("--baseline", "package.json", "--update-baseline"), "not a baseline"),
        ((".", *BASELINE, "--update-baseline"), "lies inside"),
        (("--label", "bytes"), "not a label"),
        (("--opinion", "ids"), 'no column "ids"'),
    ],
)
def test_bad_input_is_told_from_a_failed_check(ncrt, words, cause):
    Path("flows.csv").write_text(text := small_flows().to_csv(index=False))
    Path("package.json").write_text("{}")
    ncrt("check", "flows.csv", *words, fails=cause)
    assert Path("flows.csv").read_text() == text


def test_an_opinion_is_remembered_outdates_a_scan_and_is_exported_as_it_came(ncrt):
    flows = small_flows(2400).assign(ids=lambda f: f["label"].where(f.index % 20 > 0, "scan"))
    flows.to_csv("flows.csv", index=False)
    assert "agree against the label" in ncrt("scan", "flows.csv", "--opinion", "ids")
    ncrt("export", "flows.csv", "--accept-all", "--out", "out.csv")
    assert pd.read_csv("out.csv")["ids"].equals(flows["ids"])
    words = ("export", "flows.csv", "--opinion", "", "--accept-all", "--dry-run")
    ncrt(*words, fails="a change of the second opinion")
