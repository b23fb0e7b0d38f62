import csv
import gzip
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import ncrt_core
from ncrt_core.review.decisions import Kind
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.session import open_files
from tests.browser.driving import choose, click, download, figure, go, on_screen, saved, settle
from tests.browser.signing_in import sign_in
from tests.helpers import decide, wait_for


def test_from_a_first_launch_one_click_shows_the_demos_map(serve, mapped_template):
    page = serve(umap=True).tab()
    click(page, "Try the demo")
    expect(page.locator(".map-kind")).to_contain_text("PCA map")
    expect(page.get_by_text("Synthetic data")).to_be_visible()
    expect(page.locator(".map-kind")).to_have_text("UMAP map", timeout=300_000)
    expect(page.locator(".map .legend")).to_contain_text("noisy")


NSL_KDD = "nsl-kdd/KDDTrain+_20Percent.txt", 8000, "NCRT", 41, 0, "neptune"
CIC = "cic-ids2017/cicids2017_sample_raw79.csv", None, "Combined", 78, 1, "FTP-Patator"


@pytest.mark.parametrize(
    ("table", "link"),
    [(NSL_KDD, {}), (CIC, {"round_trip": 0.3, "signed_in": True})],
    ids=["near", "far and signed in"],
)
def test_open_scan_decide_export(serve, public_data, tmp_path, table, link):
    path, rows, method, column, header, other = table
    name, source = Path(path).name, (public_data / path).read_bytes().splitlines(True)[:rows]
    (tmp_path / name).write_bytes(b"".join(source))
    labels = [cells[column] for cells in csv.reader(line.decode() for line in source[header:])]
    app = serve(**link)
    page = sign_in(app, app.tab(), "ann") if link.get("signed_in") else app.tab()
    choose(page, "Files or a folder", name)
    click(page, "Open table")
    expect(page.locator(".ncrt-title")).to_contain_text(f"{len(labels):,} rows")
    second = app.tab("/review")
    choose(page, "Method", method)
    click(page, "Run")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(
        page.get_by_role("button", name="Cancel")
        .or_(page.get_by_text("See the last scan"))
        .or_(figure(page, "noisy"))
    ).to_be_visible()
    go(page, "Explore")
    page.get_by_role("slider", name="Support").fill("95")
    settle(page)

    go(page, "Review")
    click(page, "Rows", "radio")
    expect(page.locator(".values")).to_be_visible()
    accepted = int(on_screen(page))
    expected = {accepted: page.locator('[data-key="a"] span').inner_text().removeprefix("Accept ")}
    page.keyboard.press("a")
    kept = int(on_screen(page))
    click(page, "Keep")
    expected[int(on_screen(page))] = other
    page.keyboard.type(f"r{other[:7]}\n")
    undone = on_screen(page)
    page.keyboard.type("dz")
    assert on_screen(page) == undone
    saved(page)
    progress = second.locator(".st-key-progress p")
    expect(progress).to_contain_text("3 rows decided")
    second.set_viewport_size({"width": 960, "height": 768})
    bar = second.locator("header").bounding_box()
    wait_for(lambda: progress.bounding_box()["y"] >= bar["height"], seconds=10)  # off the links

    go(page, "Export")
    expected = {row: label for row, label in expected.items() if label != labels[row]}
    changed = page.get_by_test_id("stMetric").filter(has_text="Labels changed")
    expect(changed.get_by_test_id("stMetricValue")).to_have_text(str(len(expected)))
    exported = download(page, "Download the corrected table", tmp_path)
    assert expected
    for row, label in expected.items():
        source[row + header] = source[row + header].replace(labels[row].encode(), label.encode())
    assert exported.read_bytes() == b"".join(source)
    log = pd.read_csv(download(page, "Change log", tmp_path))
    assert log["decision"].tolist() == ["accept", "keep", "relabel"]
    assert log["row"].tolist()[:2] == [accepted, kept]
    assert log["checksum"][0] in download(page, "Report", tmp_path).read_text()


def test_a_scan_can_be_cancelled(serve, public_data):
    page = serve(public_data / "nsl-kdd/KDDTrain+.txt.gz").tab()
    choose(page, "Method", "SilentSentinel")
    click(page, "Run")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The scan was cancelled.")).to_be_visible()
    go(page, "Explore")
    expect(page.get_by_text("has not been scanned yet")).to_be_visible()


def test_an_upload_is_asked_about_its_label_and_scans_as_in_python(serve, tmp_path):
    flows = demo_flows()[0].head(2500).rename(columns={"label": "kind"})
    content = gzip.compress(flows.to_csv(sep=";", decimal=",", index=False).encode("utf-16"))
    page = serve().tab()
    click(page, "Upload", "tab")
    upload = page.locator("input[type=file]")
    upload.set_input_files({"name": "a.pcap", "mimeType": "", "buffer": b"\xd4\xc3\xb2\xa1" * 9})
    expect(page.get_by_role("alert")).to_contain_text("a.pcap is a packet capture")
    page.get_by_role("button", name="Remove a.pcap").click()
    upload.set_input_files({"name": "day.csv.gz", "mimeType": "", "buffer": content})
    choose(page, "Which column is the label?", "kind")
    choose(page, "never evidence", "duration")
    expect(page.get_by_text("Columns: 9 features")).to_be_visible()
    click(page, "Run")
    report = ncrt_core.scan(flows, label="kind", ignore="duration").to_frame()
    noisy = (report["status"] == "noisy").sum()
    assert noisy
    expect(figure(page, "noisy")).to_have_text(str(noisy))
    go(page, "Export")
    assert gzip.decompress(
        download(page, "Download the", tmp_path).read_bytes()
    ) == gzip.decompress(content)


def test_a_folder_exports_file_by_file_after_asking_about_a_second_label(serve, tmp_path):
    flows = demo_flows()[0].head(2500)
    flows["attack_flag"] = (flows["label"] != "Benign").astype(int)
    (tmp_path / "days").mkdir()
    flows[::2].to_csv(tmp_path / "days/train.csv", index=False)
    flows[1::2].to_csv(tmp_path / "days/test.csv", index=False)
    session = open_files(tmp_path / "workspace", [tmp_path / "days"]).stored()
    decide(session, [2000], Kind.RELABEL, "Worm")
    page = serve("days").tab("/export")
    expect(page.get_by_role("button", name="Download the")).to_be_disabled()
    choose(page, "Its value", "1")
    with zipfile.ZipFile(download(page, "Download the", tmp_path)) as archive:
        assert sorted(archive.namelist()) == ["test.csv", "train.csv"]
        both = pd.concat(pd.read_csv(archive.open(name)) for name in archive.namelist())
    assert both.query("label == 'Worm'")["attack_flag"].tolist() == [1]
