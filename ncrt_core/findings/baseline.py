"""The findings that someone has accepted, as a JSON file to keep under version control."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from ncrt_core.errors import InputError
from ncrt_core.findings.finding import Finding


class Listed(msgspec.Struct, frozen=True):
    """Only the id counts. The rest is for whoever reviews the file."""

    id: str
    rows: int = 0
    strength: float = 0
    summary: str = ""


class _Baseline(msgspec.Struct):
    findings: list[Listed]


def baseline_text(findings: Sequence[Finding]) -> bytes:
    """With the weak ones too, since a few more rows can make one strong."""
    listed = [Listed(f.id, f.rows, f.strength, f.summary) for f in findings]
    baseline = _Baseline(sorted(listed, key=lambda finding: finding.id))
    return msgspec.json.format(msgspec.json.encode(baseline)) + b"\n"


def read_baseline(path: Path) -> dict[str, Listed]:
    """An empty file lists nothing."""
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
        listed = msgspec.json.decode(text, type=_Baseline).findings if text else []
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a baseline of findings in UTF-8 JSON: {error}.") from None
    return {finding.id: finding for finding in listed}
