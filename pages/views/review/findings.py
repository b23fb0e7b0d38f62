"""The ranked findings and groups, with a card for the current one."""

from dataclasses import replace
from itertools import islice
from typing import Any

import streamlit as st

from ncrt_core.review.decisions import Kind
from ncrt_core.review.group_parts import open_parts, part_finding
from ncrt_core.session.group_actions import GroupChoice, finding_rules, group_action
from ncrt_core.session.queues import waiting_in_groups
from ncrt_core.session.rulebook import draft_rule, unused_rule_name
from ncrt_core.session.selection import by_group
from ncrt_core.session.session import Session
from ncrt_core.session.views.group_cards import group_cards
from ncrt_core.session.views.ranked_lines import ranked_lines
from ncrt_core.session.views.workbench import queue_name
from ncrt_core.wording import counted
from pages.common.tab import narrow, select_only, selection
from pages.components.workbench import position_in, show_cards
from pages.views.review.rule_form import open_draft, open_rule_form
from pages.views.shared.bulk import confirm_each
from pages.views.shared.checks import point_out_missing_checks

GROUPS_AHEAD = 12  # what the browser can go through without the server
START = "finding"  # in the address


def show_findings(session: Session) -> None:
    steps, start = selection(session), st.query_params.get(START)
    position = position_in(queue_name(session, "groups", repr(steps), start), start)
    waiting = waiting_in_groups(session, steps)
    lines, unlisted = ranked_lines(session, waiting, position.sort, reverse=position.reverse)
    # From the line that was picked to the end of the table, round to its top, and then the rest.
    at = next((at for at, line in enumerate(lines) if str(line.number) == position.start), 0)
    groups = [line.number for line in lines[at:] + lines[:at] if line.waiting] + unlisted
    parts = open_parts(session.result, groups, waiting, position.split)
    ahead = islice((part for part in parts if part[0] not in position.passed), GROUPS_AHEAD)
    cards = group_cards(session, list(ahead))
    total = max(len(groups) + len(position.split) - len(position.passed), len(cards))
    show_cards(
        session, "group", position, cards, total * bool(cards), lines=lines, unlisted=len(unlisted)
    )
    if steps:
        st.caption("These are whole groups: each has a selected row, and may have others.")
    if held_out := int(session.data.held_out.sum()):
        st.caption(f"Not in these groups: {counted(held_out, 'held-out row')}.")
    point_out_missing_checks(session)


def answer_card(session: Session) -> None:
    """Does what a card or the ranked table asked for. It may change the view, so it comes first."""
    asked: dict[str, Any] = st.session_state.pop("asked", {})
    if asked.get("scan") != session.scan.id:
        return
    match asked:
        case {"open": key}:
            noun = "finding" if part_finding(session.result, key) else "group"
            narrow(session, by_group(key, noun))
            st.session_state["next view"] = "Selection"
        case {"finding": number}:
            select_only(session)
            st.query_params[START] = str(number)
            st.session_state["next view"] = "Findings"
        case {"rule": key, "without_labels": labels}:
            _edit_as_rule(session, key, labels)
        case {"ticked": lines, "kind": kind}:
            _decide_ticked(session, lines, Kind[kind.upper()])


def _edit_as_rule(session: Session, key: str, without_labels: list[str]) -> None:
    finding = part_finding(session.result, key)
    label = finding.new_label if finding else ""
    labels = set(finding.counts if finding else ()).difference(without_labels)
    is_whole = key.isdecimal()
    rules = finding_rules(finding, labels, Kind.RELABEL, label) if finding and is_whole else []
    if not rules:
        open_draft(session, draft_rule(session, [by_group(key)], label))
        return
    notice = (
        f"The finding takes {len(rules)} rules, and this is only the first. To save them all, "
        "decide the finding on its card."
    )
    first = replace(rules[0], name=unused_rule_name(session, rules[0].name))
    open_rule_form(session, first, notice=notice * (len(rules) > 1))


def _decide_ticked(session: Session, lines: list[dict[str, Any]], kind: Kind) -> None:
    result, actions = session.result, []
    for line in lines:
        number = line["number"]
        finding = result.finding_of(number)
        name = f"{'finding' if finding else 'group'} {number}"
        label = finding.new_label if finding and kind == Kind.ACCEPT else None
        about = f"{name}: {finding.summary}" if finding else name
        choice = GroupChoice(str(number), kind, label, "", line["without"], line["without_labels"])
        actions.append((name.capitalize(), group_action(result, choice, "selection", about)))
    confirm_each(session, "Decide the ticked lines", actions)
