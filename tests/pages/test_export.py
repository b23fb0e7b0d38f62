import numpy as np

from ncrt_core.review.decisions import Kind
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import HOW, latest_spot_check, start_spot_check
from tests.helpers import decide, open_file
from tests.pages.driving import press, text


def test_export_says_when_a_review_did_harm(tab, workspace, tmp_path):
    demo_flows()[0].sample(600, random_state=0).to_csv(tmp_path / "flows.csv", index=False)
    session = open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))
    assert "Once labels have changed" in text(tab("export"))
    start_spot_check(session, 60)
    sample = latest_spot_check(session).sample.rows
    session = decide(session, np.delete(np.arange(600), sample), Kind.RELABEL, "Botnet")
    for row in sample:
        session = decide(session, [row], Kind.KEEP, how=HOW)
    assert "teach a worse classifier" in text(press(tab("export"), "Train and compare"))
