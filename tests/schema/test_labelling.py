import numpy as np
import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.schema.duplicates import held_out_duplicates
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.schema.label_choice import UnclearLabel
from tests.helpers import labelled, opened
from tests.io.samples import CSV, FLOWS, context_of, labels_of, save

CLASSES = np.array(["Normal", "DoS", "Exploits", "Worms"])


def traffic(wrong=0.0, rows=600):
    """Features that give the true class away, beside labels of which some are wrong."""
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=rows)
    given = np.where(rng.random(rows) < wrong, (truth + rng.integers(1, 4, rows)) % 4, truth)
    service = np.array(["http", "dns", "ftp", "smb"])[truth]
    return pd.DataFrame(
        {"ttl": truth * 64, "service": service, "attack_cat": CLASSES[given]}
    ), truth


@pytest.mark.parametrize("wrong", [0, 0.4, 0.7])
def test_second_labels_are_context_and_perfect_features_are_not(wrong):
    frame, truth = traffic(wrong)
    attack = truth > 0
    frame = frame.assign(label=attack * 1, verdict=np.where(attack, "malicious", "benign"))
    frame = frame.assign(
        syn=attack * 1, load=np.where(attack, "high", "normal"), dns_label_count=truth
    )
    data = labelled(frame, label="attack_cat")
    assert context_of(data) == {"label", "verdict"}


@pytest.mark.parametrize("wrong", [0, 0.4])
def test_a_detailed_label_wins_over_its_own_flag(wrong):
    frame, truth = traffic(wrong)
    assert labelled(frame.assign(label=(truth > 0) * 1)).label == "attack_cat"


def test_two_opinions_on_the_label_are_a_question():
    frame, truth = traffic(0.1)
    with pytest.raises(UnclearLabel, match='"attack_cat", "class"') as question:
        labelled(frame.assign(**{"class": CLASSES[truth]}))
    assert question.value.candidates == ("attack_cat", "class")


def test_without_a_telling_name_the_likeliest_label_is_offered_first():
    with pytest.raises(UnclearLabel) as question:
        labelled(traffic()[0].rename(columns={"attack_cat": "target"}).iloc[:, ::-1])
    assert question.value.candidates[0] == "target"


def test_ids_addresses_and_times_are_context_whatever_their_names():
    n = np.arange(50)
    frame = pd.DataFrame(
        {
            "Nr.1": n,
            "peer": [f"10.0.0.{i % 5}" for i in n],
            "hardware": [f"00:1b:44:11:3a:b{i % 5}" for i in n],
            "when": [f"7/7/2017 3:{i % 5:02}" for i in n],
            "logged": pd.to_datetime(n % 5, unit="D"),
            "capture_time": 1.5e12 + n % 5,
            "token": [f"C{i}x" for i in n],
            "L4_SRC_PORT": n % 5,
        }
    )
    features = pd.DataFrame({"Dst Port": n % 5, "Protocol": 6, "Total TCP Flow Time": n * 3.5})
    data = labelled(pd.concat([frame, features], axis=1).assign(label=n % 2))
    assert [(c.name, c.role) for c in data.columns if c.name in features] == [
        (name, "number") for name in features
    ]
    assert context_of(data) == set(frame)


def test_the_analyst_can_change_roles():
    data = labelled(FLOWS.assign(sport=1), ignore=(" RATE",), use=("sport",))
    assert data.feature_names == ["port", "proto", "bytes", "sport"]
    with pytest.raises(InputError, match="both a feature and the label"):
        labelled(FLOWS, use=("Label",))


def test_a_stray_word_among_numbers_is_missing_and_noted():
    data = labelled(FLOWS.assign(rate=["1", 2.5, "about 3", "n/a", None, "4"]))
    np.testing.assert_array_equal(data.features.rate, [1, 2.5, np.nan, np.nan, np.nan, 4])
    assert '"about 3"' in data.notes[0]


def test_spellings_are_one_class_and_placeholders_are_none():
    cells = ["dos", "DoS ", "DoS ", "None", "NeedManualLabel", " ", None, "?"]
    data = labelled(pd.DataFrame({"x": range(8), "label": cells}))
    assert labels_of(data) == ["DoS"] * 3 + ["None"] + [None] * 4
    assert data.table.frame.label[0] == "dos"
    assert "are one class" in data.notes[0]


def test_a_file_of_placeholders_opens_with_no_classes(tmp_path):
    data = opened(save(tmp_path, "t.csv", "x,Label\n1,NeedManualLabel\n2,NeedManualLabel\n"))
    assert labels_of(data) == [None, None]


@pytest.mark.parametrize(
    ("cells", "values", "benign"),
    [
        (["10", "", "0", "9", "NaN"], (0, 9, 10), "0"),
        (["TRUE", "", "FALSE"], (False, True), "False"),
        (["0.5", "1.5"], (0.5, 1.5), None),
        (["007", "7"], ("007", "7"), None),
        (["smurf.", "normal."], ("normal.", "smurf."), "normal."),
    ],
)
def test_labels_keep_their_type(tmp_path, cells, values, benign):
    data = opened(save(tmp_path, "t.csv", "x,label\n" + "".join(f"5,{c}\n" for c in cells)))
    assert [(v, type(v)) for v in data.labels.values] == [(v, type(v)) for v in values]
    assert data.benign == benign


def test_classes_group_by_family_or_as_attack_against_benign():
    names = ["normal.", "smurf.", "DoS Hulk", "SSH-Patator", "Web Attack \ufffd Brute Force", "odd"]
    frame = pd.DataFrame({"x": range(6), "label": names})

    def grouped(grouping):
        data = labelled(frame, grouping=grouping)
        return [data.families.names[f] for f in data.families.of_label[data.labels.codes]]

    assert grouped("family") == ["normal.", "DoS", "DoS", "Brute force", "Web attack", "odd"]
    assert grouped("binary") == ["normal."] + ["Attack"] * 5


def test_shuffling_held_out_labels_changes_nothing_else():
    frame, truth = traffic()
    test = np.arange(len(frame)) >= 100
    frame = frame.assign(part=np.where(test, "test", "train"), category=truth)
    frame.loc[test, "attack_cat"] = frame.attack_cat.str.upper().replace("WORMS", "Analysis")
    shuffled = frame.copy()
    shuffled.loc[test, "attack_cat"] = np.random.default_rng(1).permutation(frame.attack_cat[test])
    first, second = (labelled(f, holdout=("part=test",)) for f in (frame, shuffled))
    assert first.columns == second.columns
    assert context_of(second) == {"part", "category"}
    assert first.labels.names == second.labels.names == (*sorted(CLASSES), "Analysis")
    assert (first.held_out == test).all()


def test_a_test_file_is_suggested_and_its_twins_are_found(tmp_path):
    save(tmp_path, "KDDTrain+.csv", CSV)
    test = save(
        tmp_path, "KDDTest+.csv", FLOWS[:2].assign(port=[80, 1], Label="x").to_csv(index=False)
    )
    assert opened(tmp_path).suggested_holdout == ("KDDTest+.csv",)
    data = opened(tmp_path, holdout=(str(test),))
    assert data.held_out.tolist() == [True] * 2 + [False] * 6
    assert held_out_duplicates(data).tolist() == [True] + [False] * 7


@pytest.mark.parametrize(
    ("holdout", "cause"),
    [
        (("a.csv",), "no file"),
        (("proto=sctp",), '"tcp", "udp"'),
        (("proto=tcp", "proto=udp"), "no rows"),
    ],
)
def test_a_holdout_that_cannot_be_is_refused(holdout, cause):
    with pytest.raises(InputError, match=cause):
        labelled(FLOWS, holdout=holdout)


def test_a_typed_label_is_folded_onto_a_class_or_refused():
    text, numbers = labelled(FLOWS), labelled(FLOWS.assign(Label=[0, 1] * 3))
    assert [check_label(text, t) for t in (" dos ", " Scan ")] == ["DoS", "Scan"]
    assert [check_label(numbers, t) for t in ("1.0", "2.0")] == ["1", "2"]
    for data, typed in [
        (text, " "),
        (text, "n/a"),
        (text, "a\nb"),
        (numbers, "x"),
        (numbers, "0.5"),
    ]:
        with pytest.raises(InputError):
            check_label(data, typed)
