import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.arrays import spell
from ncrt_core.review.rule_files import parse_rules, rules_text
from ncrt_core.review.rules import Rule, matches_by_class, rule_decisions
from ncrt_core.review.suggested_filters import suggest_filters
from ncrt_core.samples.demo import demo_flows
from ncrt_core.schema.filters import Filter
from tests.helpers import labelled, opened, undecided

HOST = Filter("src_ip", networks=("192.168.10.8",))


def relabelling(old, new, where, name="r"):
    return Rule(name=name, labels=(old,), new=new, where=where)


def only_decision(data, rule):
    (decision,) = rule_decisions(data, undecided(data), rule)
    return decision


def test_a_rule_survives_its_file():
    rules = (
        relabelling("", "__import__('os')", (HOST, Filter("x", (1, "b"), 0.5)), 'a "name"\n[x]'),
        Rule(name="b", labels=("A", ""), drop=True, where=(Filter("x", max=0, negate=True),)),
        Rule(name="c", any_attack=True, new="{label}?", reason="Why\nnot", earlier_runs=("f0",)),
    )
    assert parse_rules(rules_text(rules), "rules.toml") == rules


def test_a_rule_file_may_hold_truths_and_long_whole_numbers():
    text = (
        '[[rule]]\nname = "r"\nreplace = "a"\nwith = "b"\nwhere = [\n'
        '{ column = "local", values = [true] }, { column = "id", min = 123456789012345679 }]'
    )
    rules = parse_rules(text.encode(), "rules.toml")
    ids, local = 123456789012345678 + np.arange(4), [True, True, False, True]
    data = labelled(pd.DataFrame({"id": ids, "local": local, "label": list("aaab")}))
    (rule,) = parse_rules(rules_text(rules), "rules.toml")
    assert only_decision(data, rule).rows.tolist() == [1]


def test_a_rule_file_as_typed_on_windows_is_read():
    text = (
        '[[rule]]\nname = "scan"\nreplace = "Benign"\nwith = "Port scan"\n[[rule.where]]\n'
        'column = "timestamp"\nstart = 2026-03-10 14:00:00\nend = "2026-03-10 14:45"\n'
        '[[rule.where]]\ncolumn = "dst_port"\nmin = 1\n'
    )
    (rule,) = parse_rules(text.replace("\n", "\r\n").encode("utf-8-sig"), "rules.toml")
    data = labelled(demo_flows()[0])
    assert len(only_decision(data, rule).rows) > 300


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rule = [", "rules.toml"),
        ('[[rule]]\nname="a"\nreplace="b"', 'rules.toml: Rule "a" needs either "with"'),
        ('[[rule]]\nname="a"\nreplace="b"\nwith="c"\ndrop=true', 'either "with"'),
        ('[[rule]]\nname="a"\nreplace=[]\nwith="c"', 'either "replace"'),
        ('[[rule]]\nname="a"\nreplace="b"\nany_attack=true\nwith="c"', 'either "replace"'),
        ('[[rule]]\nname="a"\nreplace="b"\nwith="c"\nwehre=[{column="x", min=1}]', "wehre"),
        ('[[rule]]\nname="a"\nreplace="b"\nwith="c"\nwhere=[{column="x", mni=1}]', "mni"),
    ],
)
def test_a_mistyped_rule_is_refused_rather_than_widened(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_rules(text.encode(), "rules.toml")


def test_a_rule_changes_only_the_label_that_it_replaces():
    flows, _ = demo_flows()
    data = labelled(flows)
    decision = only_decision(data, relabelling("benign", "port scan", (HOST,)))
    expected = (flows["src_ip"] == "192.168.10.8") & (flows["label"] == "Benign")
    assert decision.rows.tolist() == np.flatnonzero(expected).tolist()
    assert decision.label == "Port scan"


def test_a_suggested_rule_fits_the_block_and_little_else():
    flows, truth = demo_flows()
    data, benign = labelled(flows), (flows["label"] == "Benign").to_numpy()
    block = benign & (truth == "Port scan") & (flows["src_ip"] == "192.168.10.8")
    where = suggest_filters(data, np.flatnonzero(block), benign)
    rows = only_decision(data, relabelling("Benign", "Port scan", where)).rows
    assert "src_ip" in [condition.column for condition in where]
    assert block[rows].sum() >= 0.95 * block.sum()
    assert (truth[rows] == "Port scan").all()


def test_the_preview_shows_that_the_port_scan_rule_also_hits_infiltration(public_data):
    data = opened(public_data / "cic-ids2017-corrected")
    frame = data.table.frame
    times = frame["Timestamp"][frame["Label"] == "Infiltration - Portscan"].astype(str)
    window = Filter("Timestamp", start=times.min()[:16], end=times.max()[:16])
    rule = relabelling(
        "Infiltration - Portscan", "Portscan", (Filter("Src IP", ("192.168.10.8",)), window)
    )
    preview = matches_by_class(data, undecided(data), rule).set_index("label")
    assert preview.loc["Infiltration", "of"] == 36
    assert preview.loc["Infiltration", "matches"] >= 30
    assert preview.index[preview["replaced"]].tolist() == ["Infiltration - Portscan"]


def after(labels, rule, **options):
    data = labelled(pd.DataFrame({"x": range(len(labels)), "label": labels}), **options)
    decided = undecided(data).after(rule_decisions(data, undecided(data), rule))
    return spell(decided.names, decided.label, "").tolist()


def test_any_attack_is_marked_once_and_spares_benign_and_unlabelled_rows():
    rule = Rule(name="r", any_attack=True, new="{label} - Attempted")
    given = ["Benign", "Backup", None, "DoS", "{0}", "Worm - attempted"]
    marked = ["Benign", "Backup", "", "DoS - Attempted", "{0} - Attempted", "Worm - attempted"]
    assert after(given, rule, benign=("Benign", "Backup")) == marked
    assert after(marked, rule, benign=("Benign", "Backup")) == marked


def test_a_class_is_never_taken_for_any_attack_or_for_a_template():
    labels = ["Benign", "any attack", "DoS", "{label} x"]
    rule = Rule(name="r", labels=("any attack", "Absent"), new="{label} x")
    assert after(labels, rule) == ["Benign", "{label} x", "DoS", "{label} x"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"any_attack": True, "drop": True}, "no class of this table is known as benign"),
        ({"labels": ("DoS", ""), "new": "{label}?"}, "rows with no label"),
        ({"labels": ("DoS",), "new": "{label}"}, "would change no label"),
    ],
)
def test_a_rule_that_cannot_mean_anything_here_is_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        after(["DoS", "Worm"], Rule(name="r", **parts))
