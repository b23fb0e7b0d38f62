"""The Data page changes nothing behind the analyst's back."""

from playwright.sync_api import expect

from ncrt_core.review.decisions import Kind
from ncrt_core.workspace.datasets import list_datasets
from tests.browser.driving import choose, click, go, settle
from tests.helpers import decide, open_file, scan_file, small_flows


def test_roles_splits_label_columns_and_deletion(serve, workspace, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/prices.csv").write_text("name,price\ntea,2\n")
    flows = small_flows().assign(
        row_id=range(240),
        src_ip="10.0.0.1",
        service=["http", "dns"] * 120,
        day=[1] * 200 + [2] * 40,
    )
    flows.to_csv(tmp_path / "data/flows.csv", index=False)
    session = scan_file(workspace, tmp_path / "data/flows.csv")
    decide(session, [0, 220], Kind.RELABEL, "worm", how="selection")
    small_flows(seed=1).to_csv(tmp_path / "bystander.csv", index=False)
    bystander = open_file(workspace, tmp_path / "bystander.csv")

    app = serve("data")
    page = app.tab()
    expect(page.get_by_text("These files do not make one table")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    choose(page, "Files or a folder", "data/flows.csv")
    click(page, "Open table")

    expect(page.get_by_text("Columns: 5 features")).to_be_visible()
    choose(page, "never evidence", "bytes")
    expect(page.get_by_text("after a change of the column roles")).to_be_visible()
    click(page, "Use the suggested roles")
    expect(page.get_by_text("See the last scan")).to_be_visible()
    settle(page)
    page.get_by_test_id("stMultiSelect").filter(has_text="never evidence").get_by_label(
        "Clear all"
    ).click()
    expect(page.get_by_text("The suggested roles are in use")).to_be_visible()
    expect(page.get_by_text("Columns: 5 features")).to_be_visible()

    settle(page)
    page.get_by_placeholder("Or type COLUMN=VALUE").fill("day=2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("200 rows and 40 held out")).to_be_visible()
    expect(page.get_by_text("no longer applies to 1 held-out row")).to_be_visible()
    go(page, "Review")
    expect(page.get_by_role("button", name="Scan it again")).to_be_visible()
    go(page, "Data")

    choose(page, "Label column", "service")
    expect(page.get_by_text("label column service")).to_be_visible()
    expect(page.get_by_text('The decisions on the label column "label" do not')).to_be_visible()

    other = app.tab(page.url.removeprefix(app.address))
    click(other, "Delete this dataset")
    click(other, "Delete for good")
    gone = "is no longer in the workspace"
    expect(other.get_by_text(gone)).to_be_visible()
    other.reload()
    expect(other.get_by_text(gone)).to_be_visible()
    click(page, "Delete this dataset")
    expect(page.get_by_text(gone)).to_be_visible()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    assert {dataset.id for dataset in list_datasets(workspace)} == {
        session.dataset.id,
        bystander.id,
    }
