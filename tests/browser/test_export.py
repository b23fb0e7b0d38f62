import numpy as np
import pandas as pd
from playwright.sync_api import expect

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.rules import Rule
from ncrt_core.samples.demo import demo_flows
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import change_rules, rule_action
from tests.browser.driving import click, download, go, on_screen, settle
from tests.helpers import decide, labels_now, scan_file, wait_for


def metric(page, name):
    return page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")


def test_what_is_recorded_and_exported_is_what_was_shown(serve, workspace, tmp_path):
    flows = demo_flows()[0].head(3000)
    pd.concat([flows[:2500], flows[:100]]).to_csv(tmp_path / "train.csv", index=False)
    flows[2500:].to_csv(tmp_path / "test.csv", index=False)
    session = scan_file(
        workspace, tmp_path / "train.csv", tmp_path / "test.csv", holdout=("test.csv",)
    )
    mistyped, corrected = (
        Rule(name="names", labels=("Benign",), new=new, where=(Filter("dst_port", ("53",)),))
        for new in ("B0tnet", "Botnet")
    )
    session.plan(rule_action(mistyped)).record()
    change_rules(session, add=[corrected])
    session = decide(session, [2600], Kind.RELABEL, "Worm")
    kept, *noisy = np.flatnonzero(
        ((session.status == Status.NOISY) & session.decided.undecided)[:2600]
    )
    page = serve().tab("/review")
    on_screen(page)

    click(page, "Accept all")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"This decides {len(noisy) + 1} rows")
    decide(session, [kept], Kind.KEEP)
    click(page, "Decide ")
    expect(dialog.get_by_role("alert")).to_contain_text("nothing was recorded")
    click(page, f"Decide {len(noisy)} rows")
    expect(page.get_by_text(f"Decided {len(noisy)} rows")).to_be_visible()
    assert session.refreshed().decided.kind[kept] == Kind.KEEP

    click(page, "Rules", "radio")
    click(page, "Apply")
    expect(dialog).to_contain_text("replaces its earlier run")
    click(page, "Decide ")
    wait_for(lambda: "B0tnet" not in labels_now(session.refreshed()))

    go(page, "Export")
    expect(metric(page, "Rows written")).to_have_text("3,100")
    expect(page.get_by_text("Held out: 500 rows, 1 relabelled")).to_be_visible()
    expect(page.get_by_text('creates the new class "Worm"')).to_be_visible()
    expect(page.get_by_role("heading", name="Held-out rows that change")).to_be_visible()
    for words in ("Merge into one file", "Leave rows out", "Keep one of each", "Leave out noisy"):
        settle(page)
        page.get_by_text(words).click()
    expect(page.get_by_text("Left out: ")).to_contain_text("repeats of identical rows")
    go(page, "Review")
    on_screen(page)
    go(page, "Export")
    expect(page.get_by_role("combobox", name="Format")).to_have_value("As it came")
    table = pd.read_csv(download(page, "Download the corrected table", tmp_path))
    assert len(table) <= 3000
    expect(metric(page, "Rows written")).to_have_text(f"{len(table):,}")
    assert table.query("label == 'Worm'")["ncrt_split"].tolist() == ["test"]
    assert f"holds {len(table):,} of 3,100" in download(page, "Report", tmp_path).read_text()
