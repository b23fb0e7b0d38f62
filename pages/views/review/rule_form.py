"""Turning the selection into a rule."""

import streamlit as st

from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.rules import Rule
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import change_rules, draft_rule, saved_rules, unused_rule_name
from ncrt_core.session.session import Session
from ncrt_core.wording import listed
from pages.common.tab import selection
from pages.common.text import errors_shown, flash, show_text
from pages.common.typed import ask_text
from pages.views.review.rules import show_rule_effect


def new_rule(session: Session, label: str) -> None:
    draft = draft_rule(session, selection(session))
    # Every answer anew, since a dialog that was dismissed leaves its own behind.
    st.session_state.update(
        {
            "rule conditions": draft.conditions,
            "rule replaces": draft.old,
            "rule label": label or draft.new,
            "rule name": unused_rule_name(session),
        }
    )
    _ask_rule(session, draft.offers, draft.approximated)


@st.dialog("Make a rule", width="large")
def _ask_rule(session: Session, offers: list[Filter], others: list[str]) -> None:
    if others:
        show_text(
            f"A rule can only test columns, so suggested conditions stand in for {listed(others)}.",
            "info",
        )
    where = _ask_conditions(offers)
    names = session.decided.names
    left, right = st.columns(2)
    old = left.selectbox(
        "Replace the label", [*names, NO_LABEL], key="rule replaces", filter_mode=None
    )
    with right:
        new = ask_text("With", names, key="rule label")
    name = st.text_input("Name", key="rule name").strip()
    # Before the effect, whose length would move the button from under a click.
    saving = st.button("Save the rule", type="primary")
    if name in [rule.name for rule in saved_rules(session)]:
        show_text("This takes the place of the saved rule of that name.", "warning")
    with errors_shown():
        labels = ("" if old == NO_LABEL else old,)
        rule = Rule(name=name, labels=labels, new=check_label(session.data, new), where=where)
        show_rule_effect(session, rule)
        if saving:
            change_rules(session, add=[rule])
            flash("The rule is saved. It changes nothing until you apply it.")
            st.session_state["next view"] = "Rules"
            st.rerun()


def _ask_conditions(offers: list[Filter]) -> tuple[Filter, ...]:
    """Each on a line of its own, so that none is out of sight."""
    state = st.session_state
    conditions: list[Filter] = state["rule conditions"]
    for condition in conditions:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_text(f"{'Where' if condition is conditions[0] else 'and'} {condition.words}")
            st.button(
                "Remove",
                key=f"remove {hash(condition)}",
                type="tertiary",
                on_click=conditions.remove,
                args=(condition,),
            )

    def add() -> None:
        conditions.extend(filter(None, [state["rule addition"]]))
        state["rule addition"] = None

    st.selectbox(
        "Add a condition",
        [offer for offer in offers if offer not in conditions],
        index=None,
        format_func=lambda offer: offer.words,
        placeholder="Add a condition that the selected rows meet",
        label_visibility="collapsed",
        key="rule addition",
        on_change=add,
    )
    return tuple(conditions)
