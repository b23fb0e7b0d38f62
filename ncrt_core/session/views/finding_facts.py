"""What a card says of the finding that its rows belong to."""

from dataclasses import dataclass

import msgspec
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.findings.catalogue import TITLES
from ncrt_core.findings.finding import Finding
from ncrt_core.session.session import Session


@dataclass(frozen=True)
class FindingFacts:
    number: int  # its group
    title: str
    summary: str
    strength: float
    is_strong: bool
    advice: str
    evidence: tuple[str, ...]
    conditions: list[str]  # for each of its rules
    counts: list[tuple[str, int]]  # rows by label
    alternative: str | None  # the table's own class for them, where another label is suggested


def finding_facts(number: int, finding: Finding) -> FindingFacts:
    conditions = (", ".join(each.words for each in scope.where) for scope in finding.scopes)
    is_other = finding.true_label not in ("", finding.new_label)
    return FindingFacts(
        number=number,
        title=TITLES[finding.kind],
        summary=finding.summary,
        strength=finding.strength,
        is_strong=finding.is_strong,
        advice="Check its rows first. " * (not finding.is_strong) + finding.advice,
        evidence=finding.evidence,
        conditions=list(dict.fromkeys(conditions)),
        counts=list(finding.counts.items()),
        alternative=finding.true_label if is_other else None,
    )


def of_rows(session: Session, finding: Finding, rows: IntVector) -> Finding:
    """Counting only those rows: what is left of it, or one of its halves."""
    counts = pd.Series(session.decided.label[rows]).value_counts()
    named = {session.decided.names[code]: int(count) for code, count in counts.items()}
    return msgspec.structs.replace(finding, counts=named)
