import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from ncrt_core.io.sheets import write_sheet
from ncrt_core.review.decisions import Kind
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.rule_files import parse_rules
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.rulebook import saved_rules
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.browser.driving import choose, click, download, go, on_screen, saved
from tests.helpers import decide, finding_number, labels_now, open_file, wait_for


def test_findings_are_sorted_picked_ticked_and_decided_label_by_label(demo):
    app, session = demo
    findings, page = session.result.findings, app.tab("/review")
    empty, dns, flood = (
        finding_number(session, k) for k in ("no-payload", "housekeeping", "reversed")
    )
    bench = page.locator(".workbench")
    expect(bench.locator(".primary")).to_contain_text("Accept Port scan")
    expect(page.get_by_role("radio", name="Conflicts")).to_have_count(0)
    page.locator(".ranking th").get_by_text("Rows").dblclick(delay=300)
    smallest = findings.query("strength >= 0.5")["rows"].idxmin()
    expect(bench).to_have_attribute("data-key", str(smallest))
    page.locator(f'[data-number="{empty}"]').click()
    expect(bench.locator(".primary")).to_contain_text("Mark as attempted")
    bench.get_by_role("checkbox", name="DoS").uncheck()
    page.keyboard.press("a")
    expect(page.locator(f'[data-number="{empty}"]')).to_contain_text("now Brute force - Attempted")
    assert "DoS - Attempted" not in labels_now(session.refreshed())

    page.locator(f'[data-number="{empty}"]').click()
    expect(bench.locator(".verdict")).to_contain_text("flows labelled DoS sent no payload")
    expect(bench.locator(".undoes")).to_contain_text("Brute force - Attempted")
    page.keyboard.press("m")
    saved(page)
    now = labels_now(session.refreshed())[session.result.group == empty]
    assert set(now) == {"Brute force - Attempted", "Benign"}

    for number in (dns, flood):
        page.get_by_label(f"Tick line {number}", exact=True).check()
    click(page, "Accept 2 suggestions")
    click(page, f"Decide {findings['rows'][[dns, flood]].sum()} rows")
    wait_for(lambda: len(saved_rules(session.refreshed())) == 4)
    assert set(labels_now(session.refreshed())[session.result.group == flood]) == {"DoS"}


def test_a_finding_is_split_and_decided_less_a_row_left_out(demo):
    app, session = demo
    page = app.tab("/review")
    key = on_screen(page)
    expect(page.locator(".verdict")).to_contain_text("labelled Benign came from 192.168.10.8")
    expect(page.locator(".reason").first).to_be_visible()
    page.keyboard.press("x")
    expect(page.locator(".workbench")).to_have_attribute("data-key", f"{key}a")
    box = page.get_by_role("checkbox", name="Include row").last
    left_out = int(box.get_attribute("aria-label").split()[-1])
    box.uncheck()
    page.keyboard.press("a")
    assert on_screen(page) == f"{key}b"
    saved(page)
    changed = np.flatnonzero(labels_now(session.refreshed()) != labels_now(session))
    assert set(changed) == set(part_rows(session.result, f"{key}a")) - {left_out}
    assert set(demo_flows()[1][changed]) == {"Port scan"}

    for keys in ("b", "zy"):
        page.keyboard.type(keys)
        page.wait_for_timeout(700)  # the server hears of the position after half a second
        saved(page)
        page.keyboard.type("ss")
        assert on_screen(page) != f"{key}a"
        while on_screen(page) != f"{key}a":
            page.keyboard.press("b")
        expect(page.locator(".progress")).to_contain_text(f"{len(changed):,} rows ticked")
    assert set(labels_now(session.refreshed())[changed]) == {"Port scan"}
    page.keyboard.press("k")
    saved(page)
    assert (labels_now(session.refreshed()) == labels_now(session)).all()
    assert (
        np.flatnonzero(session.refreshed().decided.kind == Kind.KEEP).tolist() == changed.tolist()
    )


def test_a_group_that_would_halve_its_class_asks_first(demo):
    app, session = demo
    rare = np.flatnonzero(labels_now(session) == "Exfiltration")
    largest = pd.Series(session.result.group[rare]).mode()[0]
    others = np.flatnonzero(session.result.group != largest)
    decide(session, others, Kind.DROP)
    page = app.tab("/review")
    on_screen(page)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("half or more of the rows of Exfiltration")
    page.keyboard.type("nWorm\n")
    assert page.locator(".outbox").inner_text() == ""
    page.keyboard.press("Enter")
    saved(page)
    assert set(labels_now(session.refreshed())[session.result.group == largest]) == {"Worm"}


def test_a_rule_is_opened_from_a_finding_previewed_applied_and_downloaded(demo, tmp_path):
    app, session = demo
    page = app.tab("/review")
    members = part_rows(session.result, on_screen(page))
    page.keyboard.press("e")
    expect(page.get_by_role("dialog")).to_contain_text("src_ip is 192.168.10.8")
    click(page, "Save the rule")
    click(page, "Apply")
    page.get_by_role("textbox", name="Note").fill("seen in the capture")
    click(page, "Decide ")
    (action,) = wait_for(lambda: session.refreshed().history.actions)
    assert (action.act.how, action.decisions[0].note) == ("rule", "seen in the capture")
    assert (labels_now(session.refreshed())[members] == "Port scan").mean() > 0.95
    (rule,) = parse_rules(download(page, "Download the rules", tmp_path).read_bytes(), "rules")
    assert (rule.labels, rule.new) == (("Benign",), "Port scan")

    click(page, "Rescan with my decisions")
    wait_for(lambda: session.refreshed().scan.settings.with_decisions)
    click(page, "History", "radio")
    expect(page.locator(".history")).to_contain_text("seen in the capture")
    click(page, "Undo")
    expect(page.locator("tr.undone")).to_have_count(1)
    assert session.refreshed().decided.undecided.all()


def test_typed_values_reach_the_filter_and_the_rule_as_typed(demo):
    app, session = demo
    frame = session.data.table.frame
    page = app.tab("/review?view=Selection")
    dialog = page.get_by_role("dialog")
    for column, typed in [("dst_port", "44, 80"), ("src_ip", "192.168.10.1, 192.168.10.8")]:
        click(page, "Filter")
        choose(page, "By", column)
        page.get_by_role("textbox", name="Is one of").press_sequentially(f"{typed}x\n")
        if column == "dst_port":
            expect(dialog.get_by_role("alert")).to_contain_text('"80x" is not one')
        page.get_by_role("textbox", name="Is one of").fill(typed)
        click(page, "Apply filter")
        expect(dialog).to_have_count(0)
    rows = frame["dst_port"].isin([44, 80]) & frame["src_ip"].isin(["192.168.10.1", "192.168.10.8"])
    expect(page.locator(".st-key-selection_bar strong")).to_have_text(f"{rows.sum()} rows selected")
    page.get_by_role("textbox", name="New label").fill("Port scan")
    click(page, "Make a rule")
    removes = dialog.get_by_role("button", name="Remove", exact=True)
    removes.last.click()
    expect(removes).to_have_count(1)
    click(page, "Close")
    click(page, "Make a rule")
    expect(removes).to_have_count(2)
    expect(dialog.get_by_role("textbox", name="With")).to_have_value("Port scan")
    dialog.get_by_role("textbox", name="With").fill("Infiltration - Port scan")
    click(page, "Save the rule")
    (rule,) = wait_for(lambda: saved_rules(session))
    assert rule.new == "Infiltration - Port scan"
    assert [c.values for c in rule.where] == [("44", "80"), ("192.168.10.1", "192.168.10.8")]


def test_a_selection_is_listed_downloaded_and_decided_at_once(demo, tmp_path):
    app, session = demo
    number = finding_number(session, "housekeeping")
    odd = np.flatnonzero(session.result.group == number)
    decide(session, odd[:1], Kind.KEEP)
    page = app.tab(f"/review?finding={number}")
    assert on_screen(page) == str(number)
    page.keyboard.press("o")
    listed = pd.read_csv(download(page, f"Download {len(odd)} rows", tmp_path))
    assert sorted(listed["row"]) == odd.tolist()
    assert listed["suspicion"].is_monotonic_decreasing
    page.get_by_role("combobox", name="Pick: New label").click()
    page.get_by_role("option", name="Benign").click()
    expect(page.get_by_role("textbox", name="New label")).to_have_value("Benign")
    click(page, "See the effect")
    page.get_by_role("textbox", name="Note").fill("second thoughts")
    page.get_by_text("Also override").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 decided row will be decided anew")
    click(page, "Close")
    click(page, "See the effect")
    expect(page.get_by_role("dialog")).to_contain_text("1 decided row will stay as decided")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("")
    click(page, f"Decide {len(odd) - 1} rows")
    wait_for(lambda: len(session.refreshed().history.actions) == 2)
    assert (labels_now(session.refreshed())[odd] == "Benign").tolist() == [False] + [True] * (
        len(odd) - 1
    )


def test_a_spot_check_hides_proposals_and_reports_its_interval(demo, tmp_path):
    app, session = demo
    truth = demo_flows()[1]
    digits = ["Benign", "DoS", "Port scan", "Brute force", "Botnet", "Exfiltration"]
    page = app.tab("/review?view=Rows")
    on_screen(page)
    page.keyboard.press("k")
    saved(page)
    click(page, "Spot check", "radio")
    page.get_by_role("spinbutton", name="Rows to check").fill("40")
    page.keyboard.press("Enter")
    click(page, "Draw a sample")
    on_screen(page)
    assert not re.search(
        "looks like|confidence|noisy|clean|Accept", page.locator(".workbench").inner_text()
    )
    page.keyboard.type("kzz")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    saved(page)
    assert [action.act.how for action in session.refreshed().history.applied] == ["row"]
    for _ in range(40):
        page.keyboard.press(str(1 + digits.index(truth[int(on_screen(page))])))
    expect(page.get_by_text("going by 40 checked rows")).to_be_visible()
    expect(page.get_by_text("It cannot vouch for")).to_contain_text("Exfiltration")
    click(page, "Draw a new sample")
    expect(page.get_by_text("Sample 1: 40 of 40")).to_contain_text("The report quotes this one")
    go(page, "Export")
    assert "going by 40 checked rows" in download(page, "Report", tmp_path).read_text()


def test_a_colleagues_log_is_imported_with_its_conflicts_shown(demo, tmp_path):
    app, session = demo
    theirs = open_workspace(tmp_path / "theirs")
    colleague = open_session(theirs, open_file(theirs, tmp_path / "flows.csv"))
    write_sheet(
        change_log(decide(colleague, [1, 2, 3], Kind.RELABEL, "Worm")), tmp_path / "log.csv"
    )
    decide(session, [2], Kind.KEEP)
    page = app.tab("/review?view=History")
    click(page, "Import a change log")
    page.locator("input[type=file]").set_input_files(tmp_path / "log.csv")
    expect(page.get_by_role("dialog")).to_contain_text("You decided 1 row differently")
    click(page, "Import 2 decisions")
    expect(page.locator(".history")).to_contain_text("log.csv")
    assert np.flatnonzero(labels_now(session.refreshed()) == "Worm").tolist() == [1, 3]
