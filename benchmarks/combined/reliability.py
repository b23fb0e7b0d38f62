"""Whether `confidence` and `suspicion` can be taken at their word, as tables and a picture."""

import shutil
from pathlib import Path

import pandas as pd
import plotly.express as px
from playwright.sync_api import sync_playwright

from benchmarks.combined.judge import DATASETS, ROOT, options, scoreboard

EDGES = [0, 0.01, 0.1, 0.3, 0.5, 0.65, 0.75, 0.85, 0.95, 0.99, 1]
MIN_ROWS = 50


def claims(report: pd.DataFrame, given: pd.Series, truth: pd.Series) -> pd.DataFrame:
    """Every label's suspicion, and the confidence of every proposal that would change one."""
    moved = report["proposed"] != given
    parts = {
        "confidence": (report["confidence"][moved], (report["proposed"] == truth)[moved]),
        "suspicion": (report["suspicion"], given != truth),
    }
    return pd.concat(
        pd.DataFrame({"figure": name, "stated": stated, "observed": observed})
        for name, (stated, observed) in parts.items()
    )


def binned(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    band = pd.cut(table["stated"], EDGES, include_lowest=True).rename("band")
    curve = table.groupby([*by, band]).agg(
        stated=("stated", "mean"), observed=("observed", "mean"), rows=("stated", "size")
    )
    return curve[curve["rows"] >= MIN_ROWS].reset_index()


def draw(curve: pd.DataFrame, path: Path) -> None:
    figure = px.line(curve, "stated", "observed", color="noise", facet_col="figure", markers=True)
    figure.add_shape(
        type="line",
        x0=0,
        y0=0,
        x1=1,
        y1=1,
        line_dash="dot",
        line_width=1,
        opacity=1,
        row="all",
        col="all",
    )
    figure.for_each_annotation(lambda title: title.update(text=title.text.partition("=")[2]))
    figure.update_layout(template="simple_white", width=860, height=400)
    with sync_playwright() as browsers:
        page = browsers.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".plotly-graph-div .svg-container").screenshot(path=path)


def main() -> None:
    parser = options(__doc__, "uniform-5 uniform-20 missed-40 swap-40")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images" / "reliability.png")
    args = parser.parse_args()
    judge = scoreboard(args.scoreboard)
    table = pd.concat(
        (
            claims(
                judge.run_product(None, case.features, case.given),
                pd.Series(case.given),
                pd.Series(case.truth),
            ).assign(noise=noise.partition("-")[0])
            for (_, noise, _), case in judge.all_cases(DATASETS, args.noises, args.seeds)
        ),
        ignore_index=True,
    )
    print(binned(table, ["figure"]).round(3).to_string(index=False))
    draw(binned(table, ["figure", "noise"]), args.out)


if __name__ == "__main__":
    main()
