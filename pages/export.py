"""See what will change, then take the corrected table and its record."""

import streamlit as st

from ncrt_core.session.export.plan import plan_export
from pages.common.tab import current_session, show_heading
from pages.views.export.benefit import show_benefit
from pages.views.export.effect import show_effect, show_origins
from pages.views.export.options import choose_options, offer_downloads

session = current_session()
show_heading(session)
effect, downloads = st.columns([3, 2], gap="medium")
with downloads.container(border=True):
    st.subheader("Take it with you", anchor=False)
    plan = plan_export(session, *choose_options(session))
    offer_downloads(plan)
with effect:
    show_effect(plan)
    show_origins(plan)
    show_benefit(plan)
