import numpy as np
import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.io.reading import table_from_frame
from ncrt_core.pipeline.injection.noise import Noise, inject_noise
from ncrt_core.schema.label_choice import UnclearLabel
from ncrt_core.schema.labelling import label_column
from ncrt_core.schema.options import TableOptions
from tests.helpers import labelled
from tests.io.samples import context_of, labels_of


def table(columns, *kinds):
    """Thirty rows of each kind, beside one measurement."""
    rows = [kind.split("|") for kind in kinds for _ in range(30)]
    frame = pd.DataFrame(rows, columns=columns.split("|"))
    frame = frame.apply(lambda c: c.astype(int) if c.str.isdigit().all() else c)
    return frame.assign(bytes=np.random.default_rng(0).integers(900, size=len(frame)))


@pytest.mark.parametrize(
    ("label", "columns", "kinds"),
    [
        ("type", "label|type", ["0|normal", "1|wibble", "1|wobble"]),
        ("type", "label|type", ["0|normal", "1|wibble"]),
        ("label", "label|class", ["0|normal", "1|attack"]),
        ("episode", "Label|episode", ["0|normal", "1|wibble", "1|wobble"]),
        ("category", "Label|category", ["0|quiet", "1|wibble", "1|wobble"]),
        ("type", "label|type", ["0|2", "1|0", "1|1"]),
        ("type", "label|type", ["1|wibble", "1|wobble"]),
        ("Label", "Label|room", ["0|office", "1|lab", "1|yard"]),
        ("label", "label|gt|type_normal|type_a", ["0|0|1|0", "1|1|0|1", "1|1|0|0"]),
        ("Label", "Label|thing", ["0|plug", "0|lamp", "1|laptop"]),
        ("traffic_category", "Label|traffic_category", ["0|Benign", "0|Background", "1|Wibble"]),
        ("Sub_Cat", "Label|Cat|Sub_Cat", ["Normal|Normal|Normal", "Anomaly|A|a1", "Anomaly|A|a2"]),
        (
            "category",
            "attack|category|subcategory",
            ["0|Normal|Normal", "1|A|x", "1|A|y", "1|B|x", "1|B|y", "1|C|z"],
        ),
        (
            "Attack Type",
            "Label|Attack Type|Attack Tool",
            ["Benign|Benign|Benign", "Malicious|A|p", "Malicious|A|q", "Malicious|B|q"],
        ),
        ("label", "label|attack_stage", ["benign|one", "benign|two", "worm|one", "worm|two"]),
        ("class", "class|attackType", ["normal|---", "victim|a", "attacker|a", "attacker|b"]),
        ("Traffic", "Target|Traffic", ["0|normal", "1|wibble", "1|wobble"]),
    ],
)
def test_the_finest_column_is_the_label_and_its_other_forms_are_no_features(label, columns, kinds):
    data = labelled(table(columns, *kinds))
    assert (data.label, data.feature_names) == (label, ["bytes"])


def test_protocol_and_service_stay_features_where_classes_share_their_names():
    frame = table("proto|app|subcategory", "tcp|http|HTTP", "udp|dns|UDP", "arp|none|Normal")
    assert labelled(frame).feature_names == ["proto", "app", "bytes"]


def test_encoded_labels_are_second_labels_and_a_perfect_measurement_is_not():
    frame = table("label|is_worm|enc|ttl|syn", "benign|0|0|64|0", "scan|0|1|9|1", "worm|1|2|5|1")
    assert labelled(frame).feature_names == ["ttl", "syn", "bytes"]


def test_an_export_never_rewrites_a_column_that_only_correlates_with_the_label():
    frame = table(
        "label|device_type|result", "benign|a|ok", "benign|b|ok", "scan|b|no", "scan|c|ok"
    )
    assert labelled(frame).second_labels == ()


@pytest.mark.parametrize(
    ("columns", "kinds"),
    [
        ("history|conn_state", ["ShA|SF", "S|S0"]),
        ("event_type|alert.metadata.attack_target", ['alert|["Server"]', 'flow|["Client"]']),
        ("dns_qclass|flow_label", ["0|7", "1|9"]),
    ],
)
def test_a_table_with_no_label_opens_with_an_empty_one(columns, kinds):
    data = labelled(table(columns, *kinds))
    assert (data.label, set(labels_of(data))) == ("label", {None})
    assert "No column looks like a label" in data.notes[0]
    with pytest.raises(InputError, match="has no label column"):  # as a cluster's scan asks
        label_column(table_from_frame(table(columns, *kinds)), TableOptions())


def test_a_column_that_may_be_the_label_is_asked_about_and_can_be_declined():
    frame = table("proto|type", "tcp|a", "udp|b")
    with pytest.raises(UnclearLabel, match="--label label adds an empty one") as question:
        labelled(frame)
    assert question.value.candidates == ("type",)
    assert "type" in labelled(frame, label="label").table.frame


@pytest.mark.parametrize(
    ("columns", "kinds", "benign"),
    [
        ("Label", ["From-Normal-A", "From-Normal-B", "From-Botnet-A", "Background"], 2),
        ("detailed_label|label", ["Printer|Benign", "Mail|Benign", "To_benign|Malicious"], 2),
        ("type|label", ["idle|0", "updates|0", "wibble|1", "wobble|1"], 2),
        ("attack_cat|label", ["2|0", "0|1", "1|1"], 1),
        ("label", ["Normal", "Normal Brute Force", "Slow-Normal-Rate"], 1),
        ("attack_cat|is_benign", ["Normal|1", "wibble|0", "wobble|0"], 1),
        ("label", ["benign", "not benign", "From_malicious-To_benign"], 1),
    ],
)
def test_several_classes_can_be_benign(columns, kinds, benign):
    expected = {kind.partition("|")[0] for kind in kinds[:benign]}
    assert set(labelled(table(columns, *kinds)).benign_classes) == expected


def test_grouping_and_injected_noise_heed_every_benign_class():
    frame = table("label", "Alice", "Bob", "flow=From-Botnet-V1", "flow=Background-UDP")
    options = {"benign": ("Bob", "Alice"), "grouping": "binary"}
    data = labelled(frame, **options)
    families = [data.families.names[f] for f in data.families.of_label[data.labels.codes[::30]]]
    assert families == ["Benign", "Benign", "Attack", "Background"]
    missed, swapped = (labels_of(inject_noise(data, Noise(k, 100))) for k in ("missed", "swap"))
    assert missed == ["Alice"] * 30 + ["Bob"] * 90
    assert not {"Alice", "Bob"} & set(swapped[:60])


def test_a_whole_number_is_one_class_however_it_is_written_and_codes_stay_apart():
    data = labelled(pd.DataFrame({"x": 5, "label": ["1", "1.0", "1", "1.1", "1.10", "odd"]}))
    assert labels_of(data) == ["1", "1", "1", "1.1", "1.10", "odd"]


def test_leaks_are_context_by_their_names_and_by_their_values():
    rng, rows = np.random.default_rng(0), 300
    attack, start = (
        rng.random(rows) < 0.3,
        pd.Series(pd.date_range("2030", periods=rows, freq="17min")),
    )

    def noise(top=9):
        return rng.integers(top, size=rows)

    named = "sp originp src_port_zeek ts_hour Seq Offset pcap_cnt suricata_alert my_score Remarks"
    leaks = {name: noise() for name in named.split()} | {
        "ts": start,
        "h": start.dt.hour,
        "rising": np.cumsum(1 + noise(200)),
        "stored": rng.permutation(rows),
        "xgb": (0.6 * attack + 0.45 * rng.random(rows)).clip(max=1),
        "rule": np.where(noise() > 6, "ET SCAN Nmap probe", "none"),
        "Bemerkung": np.where(noise() > 7, "checked by hand, looks fine", None),
    }
    features = {
        "min": noise(60),
        "src_port_entropy": noise(),
        "tls_alert": noise(),
        "error_rate": 0.5 * attack + 0.4 * rng.random(rows),
        "total_bytes": np.sort(noise(10**6)),
        "tcp_window": 1024 + noise(64000),
        "user_agent": np.where(noise() > 4, "Some Web Browser", "curl"),
    }
    data = labelled(pd.DataFrame(leaks | features).assign(label=np.where(attack, "worm", "benign")))
    assert context_of(data) == set(leaks)


def test_bare_hexadecimal_flags_are_a_category():
    flows = table("label", "a", "b").assign(tcp_flags=["12", "02"] * 30, f=["12"] * 59 + ["1b"])
    data = labelled(flows)
    assert [c.name for c in data.columns if c.role == "category"] == ["tcp_flags", "f"]
    assert not data.notes
