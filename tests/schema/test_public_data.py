import gzip

import pandas as pd
import pytest

from tests.helpers import labelled, opened
from tests.io.samples import context_of, edits, write_export

NSL = "nsl-kdd/KDDTrain+_20Percent.txt"
UNSW = "unsw-nb15/UNSW_NB15_training-set.csv.gz"
TABLES = {
    NSL: (25_192, "label", 22, {"difficulty"}),
    "cic-ids2017/cicids2017_sample_raw79.csv": (12_001, "Label", 12, set()),
    "cic-ids2017/web_attacks_balanced.csv": (
        7_267,
        "Label",
        4,
        {"Flow ID", "Source IP", "Source Port", "Destination IP", "Timestamp"},
    ),
    "cic-ids2017-corrected": (
        43_419,
        "Label",
        16,
        {
            "id",
            "Flow ID",
            "Src IP",
            "Src Port",
            "Dst IP",
            "Timestamp",
            "Attempted Category",
            "source file",
        },
    ),
    "dohbrw-2020": (5_000, "Label", 2, {"SourceIP", "DestinationIP", "SourcePort", "TimeStamp"}),
    UNSW: (82_332, "attack_cat", 10, {"id", "label"}),
    "netflow": (
        278_781,
        "Attack",
        5,
        {"IPV4_SRC_ADDR", "L4_SRC_PORT", "IPV4_DST_ADDR", "Label", "Dataset"},
    ),
    "iot-23": (
        23_145,
        "detailed-label",
        4,
        {"ts", "uid", "id.orig_h", "id.orig_p", "id.resp_h", "label"},
    ),
}


def lines_of(path):
    return (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    ).split(b"\n")


def changed_lines(data, changes, folder):
    written = write_export(data, edits(changes), folder)
    return [
        (old, new)
        for source, path in zip(data.table.sources, written, strict=True)
        for old, new in zip(lines_of(source.path), lines_of(path), strict=True)
        if old != new
    ]


@pytest.mark.parametrize("name", TABLES)
def test_public_tables_open_with_no_options_and_export_with_no_questions(
    public_data, tmp_path, name
):
    data = opened(public_data / name)
    codes, names = data.labels.codes, data.labels.names
    assert (len(codes), data.label, len(names), context_of(data)) == TABLES[name]
    assert codes.min() == 0
    assert data.benign.lower() in ("benign", "normal")
    changes = {row: names[codes[row] - 1] for row in range(0, len(codes), len(codes) // 50)}
    assert len(changed_lines(data, changes, tmp_path)) == len(changes)


@pytest.mark.parametrize(
    ("name", "row", "label", "old", "new"),
    [
        (NSL, 0, "smurf", b",normal,20", b",smurf,20"),
        (UNSW, 0, "Worms", b",Normal,0\r", b",Worms,1\r"),
        ("iot-23", 0, "DDoS", b"-   Benign   -", b"-   Malicious   DDoS"),
        ("iot-23", 10_000, "Benign", b"-   Malicious   DDoS", b"-   Benign   -"),
    ],
)
def test_second_labels_follow_and_scores_stay(public_data, tmp_path, name, row, label, old, new):
    ((before, after),) = changed_lines(opened(public_data / name), {row: label}, tmp_path)
    assert before.endswith(old)
    assert after == before.removesuffix(old) + new


def test_nsl_kdds_difficulty_is_context_under_other_names_too(public_data):
    frame = pd.read_csv(public_data / NSL, header=None, nrows=2000)
    assert context_of(labelled(frame, label=41)) == {"42"}
    assert context_of(labelled(frame.rename(columns={41: "attack", 42: "level"}))) == {"level"}
