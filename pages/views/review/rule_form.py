"""The form in which a rule is made or edited."""

from collections.abc import Sequence

import streamlit as st

from ncrt_core.errors import InputError
from ncrt_core.findings.finding import ATTEMPTED, OWN_LABEL
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.rules import Rule
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import RuleDraft, as_edit, draft_rule, save_rule, saved_rules
from ncrt_core.session.session import Session
from ncrt_core.wording import listed
from pages.common.tab import selection
from pages.common.text import errors_shown, flash, show_text
from pages.common.typed import ask_text
from pages.views.review.rule_conditions import Line, ask_conditions
from pages.views.review.rule_effect import show_rule_effect

RELABEL, DROP = "Relabel them", "Drop them"


def new_rule(session: Session, label: str) -> None:
    open_draft(session, draft_rule(session, selection(session), label))


def open_draft(session: Session, draft: RuleDraft) -> None:
    stand_in = "A rule can only test columns, so suggested conditions stand in for {}."
    notice = stand_in.format(listed(draft.approximated)) if draft.approximated else ""
    open_rule_form(session, draft.rule, draft.offers, notice=notice)


def open_rule_form(
    session: Session, rule: Rule, offers: Sequence[Filter] = (), *, notice: str = ""
) -> None:
    """On a saved rule or a new one. `offers` are further conditions to pick from."""
    # Every answer anew, since a dialog that was dismissed leaves its own behind.
    st.session_state.update(
        {
            "rule lines": [Line(condition) for condition in rule.where],
            "rule replaces": list(dict.fromkeys(rule.labels)),
            "rule any attack": rule.any_attack,
            "rule action": DROP if rule.drop else RELABEL,
            "rule label": rule.new or "",
            "rule label kept": rule.new or "",
            "rule name": rule.name,
            "rule reason": rule.reason,
        }
    )
    title = "Edit the rule" if rule in saved_rules(session) else "Make a rule"
    st.dialog(title, width="large")(ask_rule)(session, rule, offers, notice)


def ask_rule(session: Session, start: Rule, offers: Sequence[Filter], notice: str) -> None:
    if notice:
        show_text(notice, "info")
    conditions = ask_conditions(session.data, st.session_state["rule lines"], offers)
    left, right = st.columns(2)
    with left:
        labels, any_attack = _ask_labels(session, start)
    with right:
        new = _ask_new_label(session)
    left, right = st.columns([1, 2])
    name = left.text_input("Name", key="rule name").strip()
    reason = right.text_input(
        "Reason", placeholder="It goes into the history and the change log.", key="rule reason"
    )
    # Before the effect, whose length would move the button from under a click.
    saving = st.button("Save the rule", type="primary")
    if any(rule.name == name and rule != start for rule in saved_rules(session)):
        show_text("This takes the place of the saved rule of that name.", "warning")
    with errors_shown():
        if None in conditions:
            raise InputError("A condition is not complete. Fill it in, or remove it.")
        if not labels and not any_attack:
            raise InputError("Choose the labels to replace.")
        if not name:
            raise InputError("Give the rule a name.")
        rule = Rule(
            name=name,
            labels=labels,
            any_attack=any_attack,
            new=None if new is None else check_label(session.data, new),
            drop=new is None,
            where=tuple(filter(None, conditions)),
            reason=reason.strip(),
        )
        rule = as_edit(session, start, rule)
        show_rule_effect(session, rule)
        if saving:
            save_rule(session, rule, in_place_of=start)
            flash("The rule is saved. It changes nothing until you apply it.")
            st.session_state["next view"] = "Rules"
            st.rerun()


def _ask_labels(session: Session, start: Rule) -> tuple[tuple[str, ...], bool]:
    picker = st.container()
    any_attack = st.checkbox("Any attack: every label that is not benign", key="rule any attack")
    labels = picker.multiselect(
        "Rows labelled",
        # The rule's own too, which may be from another capture.
        list(dict.fromkeys([*session.decided.names, *start.labels, ""])),
        format_func=lambda label: label or NO_LABEL,
        select_all=False,
        wrap=True,
        disabled=any_attack,
        key="rule replaces",
    )
    return () if any_attack else tuple(labels), any_attack


def _ask_new_label(session: Session) -> str | None:
    """None if the rows are to be dropped."""
    state = st.session_state
    action = st.radio(
        "What to do",
        [RELABEL, DROP],
        horizontal=True,
        key="rule action",
        # Streamlit forgets the answer in a box that is not drawn.
        on_change=lambda: state.update({"rule label": state["rule label kept"]}),
    )
    if action == DROP:
        st.caption("Dropped rows are left out of the export.")
        return None
    offers = [*session.decided.names, ATTEMPTED]
    new = state["rule label kept"] = ask_text("With the label", offers, key="rule label")
    st.caption(f"`{OWN_LABEL}` stands for each row's own label, as in `{ATTEMPTED}`.")
    return new
