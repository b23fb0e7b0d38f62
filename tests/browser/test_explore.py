import re

import numpy as np
from playwright.sync_api import expect

from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.pipeline.injection.recovery import measure_recovery
from ncrt_core.workspace.maps import load_map
from tests.browser.driving import choose, click, drag, figure, go, on_screen, settle
from tests.helpers import scan_file, wait_for

SLIDERS = ("disagreement", "Support", "Confidence")
DRAWN = """(plot) => Object.fromEntries(
    plot.data.filter((t) => t.meta.chosen).map((t) => [t.meta.word, t.x.length]))"""
RANGES = "(plot) => [plot.layout.xaxis.range, plot.layout.yaxis.range]"


def selected_count(page):
    bar = page.locator(".st-key-selection_bar strong")
    expect(bar).to_be_visible()
    settle(page)
    return int(re.sub(r"\D", "", bar.inner_text()))


def test_the_preview_while_dragging_equals_the_cores_triage(demo, tmp_path):
    app, plain = demo
    session = scan_file(
        plain.workspace, tmp_path / "flows.csv", method="ncrt", noise=Noise("swap", 35)
    )
    page = app.tab(f"/explore?dataset={session.dataset.id}")
    expect(figure(page, "noisy")).to_have_text(f"{(session.status == Status.NOISY).sum():,}")
    drawn = np.random.default_rng(0).integers(0, 101, (8, 3)).tolist()
    for steps in [[100, 100, 0], [0, 0, 100], [100, 50, 100], [50, 20, 50], *drawn]:
        for name, step in zip(SLIDERS, steps, strict=True):
            page.get_by_role("slider", name=name).evaluate(
                "(input, step) => { input.value = step; input.dispatchEvent(new Event('input')) }",
                step,
            )
        status = session.result.status(Thresholds(*(step / 100 for step in steps)))
        counts = dict(
            zip(("clean", "noisy", "hard"), np.bincount(status, minlength=3).tolist(), strict=True)
        )
        for word, count in counts.items():
            expect(figure(page, word)).to_have_text(f"{count:,}")
        assert page.locator(".plot").evaluate(DRAWN) == {w: n for w, n in counts.items() if n}
        found = measure_recovery(session.result, session.truth, status)
        expect(figure(page, "left")).to_have_text(f"{found.wrong_left:,}")
        expect(figure(page, "recall")).to_have_text(f"{found.recall:.1%}")
        expect(figure(page, "precision")).to_have_text(
            "–" if np.isnan(found.precision) else f"{found.precision:.1%}"
        )
    assert session.refreshed().scan.thresholds == session.scan.thresholds  # nothing was released

    page.get_by_role("slider", name="Support").fill("33")
    wait_for(lambda: session.refreshed().scan.thresholds.min_support == 0.33)
    click(page, "Rerun with these thresholds")
    wait_for(lambda: session.refreshed().scan.id != session.scan.id)
    assert session.refreshed().scan.settings.config.thresholds.min_support == 0.33


def test_a_slider_keeps_the_zoom_is_shared_between_tabs_and_has_a_way_back(demo):
    app, session = demo
    page = app.tab("/explore")
    plot = page.locator(".plot")
    expect(figure(page, "noisy")).to_be_visible()
    whole = plot.evaluate(RANGES)
    plot.hover()
    page.mouse.wheel(0, -300)
    zoomed = wait_for(lambda: (now := plot.evaluate(RANGES)) != whole and now)
    page.get_by_role("slider", name="Support").press("Home")
    expect(figure(page, "noisy")).to_have_text("0")
    expect(figure(page, "hard")).to_have_text(f"{session.result.flagged.sum():,}")
    wait_for(lambda: session.refreshed().scan.thresholds.min_support == 0)
    settle(page)
    assert plot.evaluate(RANGES) == zoomed
    page.reload()
    expect(figure(page, "noisy")).to_have_text("0")

    other = app.tab("/explore")
    expect(figure(other, "noisy")).to_have_text("0")
    page.get_by_role("slider", name="Confidence").fill("77")
    other.get_by_role("slider", name="disagreement").fill("44")
    wait_for(lambda: session.refreshed().scan.thresholds == Thresholds(0.44, 0, 0.77))
    for tab in (page, other):
        expect(tab.locator(".measure output")).to_have_text(
            ["noisy up to 0.44", "clean from 0", "noisy from 77%"]
        )
    click(page, "Back to suggested")
    wait_for(lambda: session.refreshed().scan.thresholds == session.result.suggested)


def test_hovering_shows_the_row_and_the_map_takes_each_colouring(demo):
    app, session = demo
    page = app.tab("/explore")
    expect(figure(page, "noisy")).to_be_visible()
    settle(page)
    x, y = (load_map(session.workspace, session.scan.id).places[0].astype(float) + 0.04) / 1.08
    box = page.locator(".plot").bounding_box()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"], steps=3)
    expect(page.locator(".tip")).to_be_visible()
    words = page.locator(".tip").inner_text()
    cells = session.data.table.frame.iloc[int(re.search(r"Row (\d+)", words)[1])]
    assert cells["src_ip"] in words
    assert cells["label"] in words
    page.get_by_label("Colour by").select_option("given label")
    assert (
        page.locator(".plot").evaluate(DRAWN)
        == session.data.table.frame["label"].value_counts().to_dict()
    )
    for colouring, word in [
        ("proposed label", "Botnet"),
        ("suspicion", "90%–100%"),
        ("finding", "0 Unlisted scan"),
        ("dst_port", "443"),
        ("decision", "undecided"),
    ]:
        page.get_by_label("Colour by").select_option(colouring)
        expect(page.locator(".map .legend")).to_contain_text(word)

    page.locator(".top-findings button").nth(1).hover()
    expect(page.locator(".map .legend")).to_contain_text("finding 1")
    assert page.locator(".plot").evaluate(DRAWN)["finding 1"] == session.result.finding_of(1).rows

    # The timeline: a brush from the scan's name to the end of the day, in the attacker's lane.
    lanes, name = page.locator(".lanes"), page.get_by_role("button", name="10.50, Port scan").first
    name.hover()
    page.mouse.down()
    edge = lanes.bounding_box()
    page.mouse.move(edge["x"] + edge["width"] - 1, name.bounding_box()["y"] + 5, steps=3)
    page.mouse.up()
    brushed, frame = selected_count(page), session.data.table.frame
    start, end = re.findall(r"\d{4}-\S+ [\d:]+", page.locator(".st-key-selection_bar").inner_text())
    own = frame[(frame["src_ip"] == "203.0.113.66") & (frame["dst_ip"] == "192.168.10.50")]
    assert "11:05" < start[11:] < "11:45"
    assert brushed == own["timestamp"].astype(str).between(start, end).sum() > 0
    expect(page.locator(".chosen-counts")).to_contain_text(f"{brushed:,} rows selected")
    click(page, "Select nothing")
    expect(page.locator(".st-key-selection_bar")).to_have_count(0)
    page.locator(".top-findings button").nth(3).click()
    assert on_screen(page) == "3"


def test_box_lasso_brush_matrix_and_filter_narrow_one_selection(demo):
    app, session = demo
    x, y = ((load_map(session.workspace, session.scan.id).places + 0.04) / 1.08).T
    page = app.tab("/explore")
    plot = page.locator(".plot")
    expect(figure(page, "noisy")).to_be_visible()

    click(page, "Box")
    drag(page, plot, (0.01, 0.01), (0.7, 0.99))
    assert (x < 0.69).sum() <= selected_count(page) <= (x < 0.71).sum()
    assert sum(plot.evaluate(DRAWN).values()) == selected_count(page)
    assert plot.evaluate("(plot) => plot.data.reduce((sum, t) => sum + t.x.length, 0)") == len(x)
    click(page, "Lasso")
    drag(page, plot, (0.01, 0.01), (0.99, 0.01), (0.99, 0.6), (0.01, 0.6))
    wait_for(lambda: (y > 0.41).sum() <= selected_count(page) <= (y > 0.39).sum())
    drag(page, plot, (0.01, 0.6), (0.99, 0.6), (0.99, 0.99), (0.01, 0.99))
    wait_for(lambda: (y < 0.39).sum() <= selected_count(page) <= (y < 0.41).sum())
    click(page, "Clear selection")

    expect(page.locator(".st-key-selection_bar")).to_have_count(0)
    drag(page, page.locator(".histogram").nth(1), (0.5, 0.5), (0.01, 0.5))
    brushed = selected_count(page)
    high = re.search(
        r"support from 0 to ([\d.]+)", page.locator(".st-key-selection_bar").inner_text()
    )[1]
    assert brushed == (session.result.support <= float(high)).sum() > 0
    page.get_by_role("button", name="labelled Benign look like DoS").click()
    expect(page.locator(".st-key-selection_bar")).to_contain_text("looks like DoS")
    page.get_by_role("button", name="labelled DoS look like Benign").click()
    expect(page.locator(".st-key-selection_bar")).to_contain_text("looks like Benign")
    click(page, "Filter")
    choose(page, "By", "src_ip")
    page.get_by_role("textbox", name="Is one of").fill("192.168.10.0/28")
    click(page, "Apply filter")
    expect(page.locator(".st-key-selection_bar")).to_contain_text("src_ip in")
    frame, result = session.data.table.frame, session.result
    expected = (
        (result.support <= float(high))
        & (frame["label"] == "DoS")
        & (result.proposal == result.classes.index("Benign"))
        & frame["src_ip"].isin([f"192.168.10.{n}" for n in range(16)])
    )
    assert selected_count(page) == expected.sum() > 0
    go(page, "Review")
    assert expected[int(on_screen(page))]
    expect(page.locator(".progress b")).to_have_text(f"{expected.sum()} rows")


def test_held_out_rows_are_counted_apart_and_reviewed_only_on_request(demo, tmp_path):
    app, plain = demo
    session = scan_file(plain.workspace, tmp_path / "flows.csv", holdout=("dst_port=443",))
    held_out, doubted = session.data.held_out, session.status != Status.CLEAN
    page = app.tab("/explore")
    expect(figure(page, "held-out")).to_have_text(f"{held_out.sum():,}")
    expect(figure(page, "noisy")).to_have_text(
        f"{(session.status[~held_out] == Status.NOISY).sum()}"
    )
    page.goto(f"{app.address}/review?view=Rows")
    expect(page.locator(".progress b")).to_have_text(f"{(doubted & ~held_out).sum():,} rows")
    expect(page.get_by_text(f"{(doubted & held_out).sum()} doubted held-out rows")).to_be_visible()
    click(page, "Review them one by one")
    expect(page.locator(".progress b")).to_have_text(f"{(doubted & held_out).sum()} rows")
    assert held_out[int(on_screen(page))]
