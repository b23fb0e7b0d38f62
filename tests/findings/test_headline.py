import pytest

from ncrt_core.findings.finding import Finding
from ncrt_core.findings.headline import headline


def finding(kind, rows, strength=0.9):
    return Finding(kind=kind, claim="", advice="", strength=strength, counts={"DoS": rows})


@pytest.mark.parametrize(
    ("findings", "counts", "words"),
    [
        (
            [finding("no-payload", 2000), finding("reversed", 300), finding("burst", 50, 0.2)],
            [7700, 0, 2300],
            "No scattered errors. 2 findings cover 2,300 rows (23.0%).",
        ),
        (
            [finding("scattered", 90), finding("strays", 10), finding("reversed", 5)],
            [9895, 90, 15],
            "100 scattered errors. 1 other finding covers 5 rows (under 0.1%).",
        ),
        (
            [finding("burst", 50, 0.2)],
            [9990, 0, 10],
            "Little was found: no scattered errors, and no strong finding.",
        ),
        (
            [],
            [7000, 0, 3000],
            "Little was found: no scattered errors, and no strong finding. "
            "The scan is unsure of 3,000 rows.",
        ),
        ([], [9000, 1000, 0], "1,000 scattered errors, and no other strong finding."),
        (None, [9990, 0, 10], "No scattered errors."),
    ],
)
def test_the_headline_counts_only_what_is_strong(findings, counts, words):
    assert headline(findings, counts) == words
