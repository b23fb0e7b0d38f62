"""What a scan found, in a sentence or two."""

from collections.abc import Sequence

from ncrt_core.findings.checks import scattered, strays
from ncrt_core.findings.finding import Finding
from ncrt_core.methods.triage import Status
from ncrt_core.wording import counted

LITTLE, MANY = 0.005, 0.05  # of the rows


def headline(findings: Sequence[Finding] | None, counts: Sequence[int]) -> str:
    """`counts` are the training rows by status. `findings` is None if no check ran."""
    noisy, hard, rows = counts[Status.NOISY], counts[Status.HARD], sum(counts)
    strong = [f for f in findings or () if f.is_strong and f.rows and f.kind != scattered.KIND]
    single = noisy + sum(finding.rows for finding in strong if finding.kind == strays.KIND)
    blocks = [finding for finding in strong if finding.kind != strays.KIND]
    opening = counted(single, "scattered error") if single else "No scattered errors"
    if blocks:
        covered = sum(finding.rows for finding in blocks)
        subject = counted(len(blocks), "other finding" if single else "finding")
        verb = "covers" if len(blocks) == 1 else "cover"
        share = f"{covered / rows:.1%}" if covered >= rows / 1000 else "under 0.1%"
        return f"{opening}. {subject} {verb} {counted(covered, 'row')} ({share})."
    if findings is None:
        return f"{opening}."
    if single >= LITTLE * rows:
        return f"{opening}, and no other strong finding."
    unsure = f" The scan is unsure of {counted(hard, 'row')}." * (hard >= MANY * rows)
    rest = f"{opening}, and no other" if single else "no scattered errors, and no"
    return f"Little was found: {rest} strong finding.{unsure}"
