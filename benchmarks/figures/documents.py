"""x"""

from pathlib import Path

RESULTS = Path(__file__).parents[1] / "results"


def rewrite_documents() -> None: ...
