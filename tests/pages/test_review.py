import pytest

import ncrt_core
from tests.pages.driving import text, widget


@pytest.mark.parametrize(
    "view", ["Findings", "Rows", "Selection", "Rules", "Spot check", "History"]
)
def test_every_view_opens_on_what_python_decided(tab, session, view):
    accepted = ncrt_core.open("flows.csv", workspace=session.workspace.folder).accept_all()
    page = tab("review").button_group(key="view").set_value(view).run()
    assert 'role="alert"' not in text(page)
    assert len(accepted.history) == 1
    assert view not in ("Rows", "Findings") or widget(page.button, "Accept all 0 noisy").disabled
