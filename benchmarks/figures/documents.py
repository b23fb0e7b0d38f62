"""Rewriting what stands between `<!-- figures: NAME -->` and `<!-- end -->` in the docs."""

import re
from pathlib import Path

from benchmarks.figures import findings, papers, quality, speed

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(<!-- figures: (\w+)\.(\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
MODULES = {"findings": findings, "papers": papers, "quality": quality, "speed": speed}


def documents() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def with_figures(text: str) -> str:
    return BLOCK.sub(
        lambda found: f"{found[1]}{getattr(MODULES[found[2]], found[3])()}\n{found[4]}", text
    )


def rewrite_documents() -> None:
    for path in documents():
        path.write_text(with_figures(path.read_text(encoding="utf-8")), encoding="utf-8")
