import sys

from streamlit.testing.v1 import AppTest

from ncrt_core.pipeline.injection.noise import NOISE_KINDS


def form(session):
    from pages.views.experiments.grid_form import choose_experiment

    choose_experiment(session)


def test_enter_can_turn_no_typed_noise_or_rate_into_a_longer_one(session):
    _, noises, rates = (
        AppTest.from_function(form, args=(session,), default_timeout=60).run().multiselect
    )
    assert noises.options == list(NOISE_KINDS)
    assert noises.proto.accept_new_options
    assert "FILTER_MODE_NONE" in str(rates.proto)


def test_confident_learning_is_offered_only_where_cleanlab_is_installed(session, monkeypatch):
    page = AppTest.from_function(form, args=(session,), default_timeout=60)
    assert "Confident Learning" in page.run().multiselect[0].options
    monkeypatch.setitem(sys.modules, "cleanlab", None)
    methods = page.selectbox(key="preset").select("ncrt").run().multiselect[0]
    assert "Confident Learning" not in methods.options
    assert methods.value == ["ncrt", "combined", "incv", "fine", "co-teaching", "uldc"]
    assert "cleanlab is not installed" in page.caption[0].value
