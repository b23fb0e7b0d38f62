import random

from playwright.sync_api import expect

from ncrt_core.review.decisions import Kind
from ncrt_core.workspace.action_log import stored_ids
from ncrt_core.workspace.datasets import list_datasets
from tests.browser.driving import click, go, on_screen, saved
from tests.helpers import labels_now

# Notes each decision that the page takes in, and each that it lets go of as saved.
WITNESS = """window.posted = []; window.acknowledged = [];
for (const [name, list] of [["setItem", posted], ["removeItem", acknowledged]]) {
    const original = Storage.prototype[name];
    Storage.prototype[name] = function (key, ...rest) {
        if (key.startsWith("ncrt:")) list.push(key.split(":").at(-1));
        return original.call(this, key, ...rest);
    };
}"""


def test_eight_tabs_deciding_at_once_lose_nothing_and_see_each_other(demo):
    app, session = demo
    contexts = [app.context, *(app.another_browser() for _ in range(6))]
    tabs = [app.tab("/review?view=Rows", context) for context in [app.context, *contexts]]
    pressed = []
    for _ in range(8):
        for tab, key in zip(tabs, "kkaadduu", strict=True):
            pressed.append((int(on_screen(tab)), key))
            tab.keyboard.press(key)
    for tab in tabs:
        saved(tab)
    now = session.refreshed()
    stored = [(int(d.rows[0]), d.kind.word[0]) for d in now.history.in_force()]
    assert sorted(stored) == sorted(pressed)
    assert len({action.act.analyst for action in now.history.actions}) == 7
    rows = len({row for row, _ in pressed})
    for tab, own in zip(tabs, [16, 16, 8, 8, 8, 8, 8, 8], strict=True):
        expect(tab.locator(".st-key-progress")).to_contain_text(
            f"{rows} rows decided · {64 - own} actions by others"
        )


def test_a_disagreement_is_shown_and_settled_and_undo_takes_back_your_own(demo):
    app, session = demo
    ann, bob = app.tab("/review?view=History"), app.tab("/review?view=Rows", app.another_browser())
    ann.get_by_label("Your name").fill("Ann")
    ann.keyboard.press("Enter")
    click(ann, "Rows", "radio")
    row = int(on_screen(ann))
    assert int(on_screen(bob)) == row
    ann.keyboard.type("cseen in the capture\nnWorm\nk")
    saved(ann)
    bob.keyboard.press("d")
    saved(bob)
    expect(ann.locator(".st-key-progress")).to_contain_text("1 row in conflict")

    ann.reload()
    on_screen(ann)
    ann.keyboard.press("z")
    saved(ann)
    kinds = [d.kind for d in session.refreshed().history.in_force()]
    assert kinds == [Kind.NOTE, Kind.RELABEL, Kind.DROP]

    go(ann, "Export")
    expect(ann.get_by_text("1 row in conflict will take the later decision")).to_be_visible()
    click(bob, "Conflicts", "radio")
    expect(bob.get_by_text("Ann: relabel as Worm")).to_be_visible()
    expect(bob.get_by_text("You: drop (stands now)")).to_be_visible()
    expect(bob.get_by_text("Note by Ann: seen in the capture")).to_be_visible()
    ann.goto(f"{app.address}/review?view=Conflicts")
    expect(ann.get_by_text("You: relabel as Worm")).to_be_visible()
    bob.get_by_role("button", name="Take this").first.click()
    expect(bob.get_by_text("No conflicts.")).to_be_visible()
    ann.get_by_role("button", name="Take this").last.click()
    expect(ann.get_by_text("Your choice was not applied to 1 row")).to_be_visible()
    now = session.refreshed()
    assert (labels_now(now)[row], now.decided.kind[row]) == ("Worm", Kind.RELABEL)


def test_a_server_that_is_killed_while_you_decide_loses_nothing(demo, serve):
    first, session = demo
    first.context.add_init_script(WITNESS)
    page, app, rng = first.tab("/review?view=Rows"), first, random.Random(0)
    for _ in range(4):
        on_screen(page)
        page.keyboard.type("k" * 10, delay=rng.uniform(0, 120))
        app.process.kill()
        app.process.wait()
        acknowledged = page.evaluate("acknowledged")
        assert set(stored_ids(session.workspace, acknowledged)) == set(acknowledged)
        app = serve("flows.csv", port=int(first.address.rpartition(":")[2]))
        saved(page)
    posted = page.evaluate("posted")
    assert len(posted) == 40
    assert [action.act.id for action in session.refreshed().history.actions] == posted


def test_a_dataset_shows_its_size_and_goes_only_after_confirmation(demo, tmp_path):
    app, session = demo
    page = app.tab()
    expect(page.get_by_text("This dataset takes")).to_contain_text("MB of disk")
    click(page, "Delete this dataset")
    click(page, "Keep it")
    assert list_datasets(session.workspace)
    click(page, "Delete this dataset")
    click(page, "Delete for good")
    expect(page.get_by_text("Which of your traffic labels are wrong?")).to_be_visible()
    assert not list_datasets(session.workspace)
    assert (tmp_path / "flows.csv").exists()


def test_a_workspace_that_cannot_be_written_says_so_and_the_browser_keeps_the_decision(demo):
    app, session = demo
    page = app.tab("/review?view=Rows")
    row = int(on_screen(page))

    def set_write_version(number):
        # SQLite treats a file with a write version above 2 as read-only, for the superuser too.
        with (session.workspace.folder / "workspace.sqlite").open("r+b") as file:
            file.seek(18)
            file.write(bytes([number]))

    set_write_version(3)
    page.keyboard.press("k")
    expect(page.get_by_role("alert").first).to_contain_text("read-only")
    expect(page.locator(".outbox")).to_have_text("1 decision unsaved")
    set_write_version(1)
    saved(page)
    assert session.refreshed().decided.kind[row] == Kind.KEEP

    click(page, "Accept all")
    set_write_version(3)
    click(page, "Decide ")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("read-only")
    page.goto(f"{app.address}/explore")
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(page.get_by_role("alert")).to_contain_text("read-only")
    expect(page.locator(".map")).to_be_visible()
