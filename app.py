"""The dashboard: `streamlit run app.py`, or `ncrt app`."""

from pathlib import Path

import streamlit as st

from pages.server.middleware import guards
from pages.server.routes import announce, routes
from pages.views.shell import explain_error, run_page

ASSETS = Path(__file__).with_name("assets")


def main() -> None:
    st.set_page_config("ncrt", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    for sheet in sorted(ASSETS.glob("*.css")):
        st.html(sheet)
    pages = [
        st.Page("pages/data.py", title="Data", icon=":material/table:", default=True),
        st.Page("pages/explore.py", title="Explore", icon=":material/scatter_plot:"),
        st.Page("pages/review.py", title="Review", icon=":material/checklist:"),
        st.Page("pages/export.py", title="Export", icon=":material/download:"),
        st.Page("pages/experiments.py", title="Experiments", icon=":material/science:"),
    ]
    run_page(st.navigation(pages, position="top"))


# Given a function, Streamlit ignores the pages/ folder's old meaning, under which a first
# request for /review would never reach this file.
app = st.App(
    main,
    routes=routes(ASSETS),
    middleware=guards(),
    lifespan=announce,
    on_script_error=explain_error,
)
