import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.schema.edits.second_labels import Question, open_questions
from tests.helpers import labelled
from tests.io.samples import edits, write_export

PLAIN = ExportOptions()


def table(*groups, columns=("attack_cat", "label"), label=None):
    rows = [cells for count, *cells in groups for _ in range(count)]
    return labelled(pd.DataFrame(rows, columns=columns).assign(x=1.5), label=label or columns[0])


def exported(tmp_path, data, changes, options=PLAIN):
    write_export(data, edits(changes), tmp_path / "out.csv", options)
    return pd.read_csv(tmp_path / "out.csv").iloc[list(changes), :2].to_numpy().tolist()


def test_a_flag_follows_the_label(tmp_path):
    data = table((20, "Normal", 0), (20, "DoS", 1), (1, "Worms", 1))
    assert exported(tmp_path, data, {0: "Worms", 20: "Normal", 21: "Worms"}) == [
        ["Worms", 1],
        ["Normal", 0],
        ["Worms", 1],
    ]


def test_a_flag_follows_even_where_most_benign_labels_are_wrong(tmp_path):
    data = table((2, "Normal", 0), (80, "Normal", 1), (100, "DoS", 1))
    assert exported(tmp_path, data, {100: "Normal", 0: "DoS"}) == [["Normal", 0], ["DoS", 1]]


def test_wrong_labels_do_not_turn_a_family_into_a_question(tmp_path):
    groups = (
        (30, "normal", "normal"),
        (16, "smurf", "dos"),
        (4, "smurf", "normal"),
        (9, "nmap", "probe"),
    )
    data = table(*groups, columns=("label", "attack_family"))
    assert exported(tmp_path, data, {0: "smurf"}) == [["smurf", "dos"]]


def test_an_undetermined_value_is_asked_once_for_each_class(tmp_path):
    data = table((20, "Normal", 0), (1, "DoS", 0), (20, "DoS", 1), (5, "Worms", 1), label="label")
    changes = {0: "1", 1: "1", 20: "1", 45: "0"}
    assert open_questions(data, edits(changes), PLAIN) == [
        Question("attack_cat", "1", 2, ("DoS", "Worms"))
    ]
    with pytest.raises(InputError, match='--second-label "attack_cat:1=VALUE"'):
        exported(tmp_path, data, changes)
    assert not list(tmp_path.iterdir())
    answered = ExportOptions(second_labels={("attack_cat", "1"): "worms"})
    assert exported(tmp_path, data, changes, answered) == [
        ["Worms", 1],
        ["Worms", 1],
        ["DoS", 1],
        ["Normal", 0],
    ]


def test_a_new_class_is_asked_about(tmp_path):
    data = table((20, "Normal", 0), (25, "DoS", 1))
    assert open_questions(data, edits({0: "Scan"}), PLAIN) == [
        Question("label", "Scan", 1, ("1", "0"))
    ]
    answered = ExportOptions(second_labels={("label", "Scan"): "1"})
    assert exported(tmp_path, data, {0: "Scan"}, answered) == [["Scan", 1]]


@pytest.mark.parametrize("other", ["original_label", "label2", "snort"])
def test_somebody_elses_opinion_is_left_as_it_was(tmp_path, other):
    groups = (20, "benign", "benign"), (20, "malicious", "malicious"), (4, "benign", "malicious")
    data = table(*groups, columns=("label", other))
    assert other not in data.feature_names
    assert exported(tmp_path, data, {0: "malicious"}) == [["malicious", "benign"]]
