import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from tests.browser.driving import choose, click, go, on_screen, saved
from tests.helpers import decide, labels_now, scan_file

# Notes, before the app hears of a key, which row the page shows.
WITNESS = """addEventListener("keydown", () => {
    const shown = document.querySelector(".head .quiet")?.textContent.match(/^Row (\\d+)/);
    sessionStorage.shown = `${sessionStorage.shown ?? ""} ${shown?.[1]}`;
}, true)"""


@contextmanager
def slowed(server):
    """The server stands still for 300 ms in every 500."""
    over = threading.Event()

    def stutter():
        while not over.wait(0.2):
            server.suspend()
            over.wait(0.3)
            server.resume()

    thread = threading.Thread(target=stutter)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def test_200_quick_presses_survive_a_slow_server_a_reload_and_a_page_switch(demo, tmp_path):
    app, plain = demo
    session = scan_file(plain.workspace, tmp_path / "flows.csv", noise=Noise("uniform", 20))
    app.context.add_init_script(WITNESS)
    page = app.tab(f"/review?view=Rows&dataset={session.dataset.id}")
    keys = "akud" * 50
    with slowed(app.process):
        for number, key in enumerate(keys):
            if number == 70:
                page.reload()
            if number == 140:
                go(page, "Export")
                expect(page.get_by_text("What will change")).to_be_visible()
                go(page, "Review")
            if number % 70 == 0:
                on_screen(page)
            page.keyboard.press(key)
            page.wait_for_timeout(30)
        saved(page)
    kinds = {"a": Kind.ACCEPT, "k": Kind.KEEP, "u": Kind.UNSURE, "d": Kind.DROP}
    shown = [int(row) for row in page.evaluate("sessionStorage.shown").split()]
    stored = [(int(d.rows[0]), d.kind) for d in session.refreshed().history.in_force()]
    assert stored == list(zip(shown, map(kinds.get, keys), strict=True))
    assert shown == session.review_order[:200].tolist()


def test_decisions_show_as_unsaved_and_outlive_the_tab_that_made_them(demo):
    app, session = demo
    page = app.tab("/review?view=Rows")
    first = int(on_screen(page))
    saved(page)
    app.process.suspend()
    page.keyboard.type("kkk")
    expect(page.locator(".outbox")).to_have_text("3 decisions unsaved")
    page.close()
    app.process.resume()
    page = app.tab("/export")
    expect(page.get_by_test_id("stMetric").filter(has_text="Rows decided")).to_contain_text("3")
    saved(page)
    assert session.refreshed().decided.kind[first] == Kind.KEEP
    assert len(session.refreshed().history.actions) == 3


def test_every_key_does_what_its_button_says(demo):
    app, session = demo
    rows = [str(row) for row in session.review_order[:8]]
    page = app.tab("/review?view=Rows")
    assert on_screen(page) == rows[0]
    page.keyboard.press("?")
    keys = page.locator(":is(.actions, .moves) kbd").all_text_contents()
    assert page.locator(".help kbd").all_inner_texts() == [*keys, "1–9"]
    page.keyboard.press("Escape")

    page.keyboard.type("r\n")
    page.keyboard.press("Escape")
    page.keyboard.type("cask Dana\n")
    assert on_screen(page) == rows[0]
    expect(page.locator(".note")).to_contain_text("ask Dana")
    page.keyboard.type("6nWorm\nrwor\ns")
    assert on_screen(page) == rows[4]
    page.keyboard.type("bb")
    expect(page.get_by_text("Decided: relabel as Worm")).to_be_visible()
    page.keyboard.press("u")
    assert on_screen(page) == rows[3]
    page.keyboard.type("dz")
    assert on_screen(page) == rows[3]
    expect(page.locator(".undoes")).to_have_text(f"Undo takes back: unsure, row {rows[2]}")
    page.keyboard.press("y")
    assert on_screen(page) == rows[4]
    saved(page)
    now = session.refreshed()
    assert labels_now(now)[[int(rows[0]), int(rows[1])]].tolist() == ["Exfiltration", "Worm"]
    assert now.decided.kind[[int(rows[2]), int(rows[3])]].tolist() == [Kind.UNSURE, Kind.DROP]
    assert next(now.history.in_force()).note == "ask Dana"

    page.reload()
    assert on_screen(page) == rows[4]
    page.keyboard.press("Control+z")
    expect(page.locator(".workbench")).to_have_attribute("data-key", rows[3])
    page.keyboard.type("nNaN\n")
    expect(page.get_by_role("alert")).to_contain_text("A decision was not recorded")
    assert session.refreshed().decided.undecided[int(rows[3])]


def test_accept_all_spares_a_row_decision_and_is_undone_in_one_step(demo):
    app, session = demo
    noisy = int((session.status == Status.NOISY).sum())
    page = app.tab("/review?view=Rows")
    kept = int(on_screen(page))
    page.keyboard.press("k")
    click(page, f"Accept all {noisy - 1} noisy")
    expect(page.get_by_role("dialog")).to_contain_text(f"changes {noisy - 1} labels")
    click(page, f"Decide {noisy - 1} rows")
    expect(page.locator(".head .status")).to_have_text("hard")
    decided = session.refreshed().decided
    assert ((decided.kind == Kind.ACCEPT).sum(), decided.kind[kept]) == (noisy - 1, Kind.KEEP)
    click(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text(f"{noisy - 1} rows (accept all)")
    click(page, "Go ahead")
    expect(page.locator(".head .status")).to_have_text("noisy")
    assert (~session.refreshed().decided.undecided).nonzero()[0].tolist() == [kept]


def test_a_change_in_another_tab_does_not_turn_a_note_into_decisions(demo):
    app, session = demo
    page = app.tab("/review?view=Rows")
    on_screen(page)
    saved(page)
    session.move_thresholds(vars(Thresholds(1, 0.2, 0.9)))
    page.keyboard.type("kc")
    row = int(on_screen(page))
    saved(page)
    page.keyboard.type("bad data\n")
    saved(page)
    _, note = session.refreshed().history.in_force()
    assert (note.rows.tolist(), note.note) == ([row], "bad data")


def test_keeping_a_row_that_is_revisited_keeps_its_correction(demo):
    app, session = demo
    session = decide(session, [7], Kind.RELABEL, "Worm", note="as in the ticket")
    session = decide(session, [8], Kind.UNSURE)
    page = app.tab("/review?view=Rows")
    click(page, "Filter")
    choose(page, "By", "Decision on the row")
    choose(page, "Is", "relabel")
    click(page, "Apply filter")
    expect(page.locator(".workbench")).to_have_attribute("data-key", "7")
    expect(page.locator(".note")).to_contain_text("as in the ticket")
    click(page, "Keep")
    saved(page)
    now = session.refreshed()
    assert (labels_now(now)[7], now.decided.kind[7]) == ("Worm", Kind.KEEP)

    click(page, "Filter")
    choose(page, "By", "Decision on the row")
    choose(page, "Is", "unsure")
    click(page, "Apply filter")
    expect(page.locator(".workbench")).to_have_attribute("data-key", "8")
    expect(page.locator(".actions [data-key=a]")).to_be_disabled()
    page.wait_for_timeout(500)
    page.keyboard.type("ad")
    saved(page)
    assert [d.kind for d in session.refreshed().history.in_force()][-2:] == [Kind.KEEP, Kind.DROP]
