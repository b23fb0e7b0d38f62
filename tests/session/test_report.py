import hashlib
import time

import lxml.html
import pytest

import ncrt_core
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.review.decisions import Kind
from ncrt_core.session.report.html_report import html_report
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import HOW, latest_spot_check, start_spot_check
from tests.helpers import decide, export, finding_number, open_file, planned, small_flows

HOSTILE = '<img src=x onerror="alert(1)"></svg></style>'


def words(node):
    return " ".join(node.text_content().split())


def under(page, heading):
    sections = page.xpath("//section[preceding-sibling::h2[1] = $heading]", heading=heading)
    return {words(section[0]).split(" · ")[1].split(" strong")[0]: section for section in sections}


@pytest.fixture
def live(session, tmp_path):
    return ncrt_core.open(tmp_path / "flows.csv", workspace=session.workspace.folder)


def test_each_action_has_its_reason_rule_and_chart_even_after_a_rescan(session, live):
    number = finding_number(session, "unlisted-scan")
    finding = session.result.ranked_findings[number]
    live.accept(number, note="Seen in the capture").dismiss(
        finding_number(session, "reversed"), note="Our mirror"
    )
    live.drop(live.table["dst_port"] == 123).relabel(live.table.index == 0, "Undone").undo()
    decide(session, [5], Kind.RELABEL, "Worm", "Odd payload")
    live.scan(with_decisions=True)
    page = lxml.html.fromstring(html_report(planned(session.refreshed())))

    made = under(page, "What was decided")
    assert list(made) == ["Unlisted scan", "A selection", "Row by row"]
    expected = (finding.summary, *finding.evidence, "Seen in the capture", session.analyst.name)
    for said in (*expected, f"relabels {finding.rows}", "where src_ip is 192.168.10.8"):
        assert said in words(made["Unlisted scan"])
    assert "Row 5: Odd payload" in words(made["Row by row"])
    assert all(made[name].xpath(".//svg/rect/title") for name in list(made)[:2])
    assert "Our mirror" in words(under(page, "Findings that were dismissed")["Reversed flows"])
    assert "No payload" in under(page, "Findings that are still open")
    assert f"changes {finding.rows + 1} of 6,469 labels" in words(page)
    assert len(page.xpath("//svg[starts-with(@aria-label, 'The')]")) == 3
    assert "cross-validated" in words(page)


def test_it_loads_nothing_and_users_text_stays_text(session, tmp_path):
    flows = ncrt_core.open(tmp_path / "flows.csv", workspace=tmp_path / "other").table
    flows = flows.replace({"label": {"DoS": HOSTILE}, "src_ip": {"192.168.10.8": HOSTILE}})
    live = ncrt_core.open(flows.rename(columns={"mean_gap": HOSTILE}), workspace=tmp_path / "other")
    live.scan()
    live.accept(0, f"new {HOSTILE}", note=HOSTILE).accept(1, note=HOSTILE)
    text = live.write_report(tmp_path / "report.html", HOSTILE).read_text()
    page = lxml.html.fromstring(text)
    assert words(page).count(HOSTILE) > 10
    assert "<img" not in text
    assert not page.xpath(
        "//script | //link | //*[@src or @onerror] | //a[not(starts-with(@href, '#'))]"
    )


@pytest.mark.parametrize("kind", [None, "parquet", "xlsx"])
def test_its_checksum_is_that_of_an_export_made_later(workspace, tmp_path, kind):
    small_flows().to_csv(tmp_path / "flows.csv", index=False)
    session = decide(
        open_session(workspace, open_file(workspace, tmp_path / "flows.csv")), [1], Kind.DROP
    )
    report = html_report(planned(session, ExportOptions(kind, distinct=True)))
    time.sleep(2.1 if kind == "xlsx" else 0)  # a zip's clock ticks every two seconds
    (path,) = export(session, f"{tmp_path}/out/", ExportOptions(kind, distinct=True))
    assert hashlib.sha256(path.read_bytes()).hexdigest() in report
    assert session.dataset.files[0].checksum in report
    assert "rows that were dropped and repeats of identical rows" in report
    assert "No scan was run" in report


def test_it_quotes_the_spot_check(session, live):
    live.accept(0)
    start_spot_check(session := session.refreshed(), 40)
    for row in latest_spot_check(session).sample.rows:
        session = decide(session, [row], Kind.KEEP, how=HOW)
    said = words(lxml.html.fromstring(html_report(planned(session))))
    assert latest_spot_check(session).estimate.words in said
    assert "On the spot check's 40 rows" in said
