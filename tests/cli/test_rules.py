from pathlib import Path

import pandas as pd

RULES = """
[[rule]]
name = "name service"
any_attack = true
drop = true
where = [{ column = "port", values = [80, 22], negate = true }]

[[rule]]
name = "no payload"
reason = "Nothing was sent"
replace = ["DoS", "Worm"]
with = "{label} - Attempted"
where = [{ column = "sent", max = 0 }]
"""


def test_rules_drop_and_mark_rows_and_their_reason_reaches_the_change_log(ncrt):
    Path("rules.toml").write_text(RULES)
    Path("t.csv").write_text(
        "port,sent,label\n53,0,Benign\n53,0,DoS\n80,0,DoS\n80,9,DoS\n22,0,Worm\n"
    )
    said = ncrt("export", "t.csv", "--rules", "rules.toml", "--dry-run")
    assert 'Rule "name service" drops 1 row' in said
    assert "2 labels would change, in an export of 4 rows" in said
    ncrt("export", "t.csv", "--rules", "rules.toml", "--out", "out.csv", "--log", "log.csv")
    labels = ["Benign", "DoS - Attempted", "DoS", "Worm - Attempted"]
    assert pd.read_csv("out.csv")["label"].tolist() == labels
    assert pd.read_csv("log.csv")["note"].fillna("").tolist() == ["", *["Nothing was sent"] * 2]
    ncrt("export", "out.csv", "--rules", "rules.toml", "--out", "again.csv")
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()
