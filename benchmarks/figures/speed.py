"""The figures on time and memory."""

import pandas as pd

from benchmarks.figures.tables import markdown, read_results
from ncrt_core.wording import listed


def _timings(start: str) -> pd.DataFrame:
    timings = pd.concat(map(read_results, ("speed", "dashboard_speed")), ignore_index=True)
    timings = timings.fillna({"peer": "", "note": ""})
    timings["faster"] = timings["peer_seconds"] / timings["seconds"]
    return timings[timings["what"].str.startswith(start)]


def _listing(start: str) -> str:
    timings = _timings(start).sort_values("rows", kind="stable")
    order = pd.factorize(timings["what"])[0].argsort(kind="stable")
    table = (
        pd.DataFrame(
            {
                "Rows": timings["rows"].map("{:,}".format),
                "Seconds": timings["seconds"].map("{:.3g}".format),
                "Peer": timings["peer"].where(timings["peer_seconds"].notna(), ""),
                "Its seconds": timings["peer_seconds"].map("{:.3g}".format, "ignore"),
                "Times faster": timings["faster"],
                "Note": timings["note"],
            }
        )
        .set_axis(timings["what"].str.removeprefix(start))
        .iloc[order]
    )
    return markdown(table.loc[:, table.nunique(dropna=False) > 1], "", 1)


def python() -> str:
    return _listing("Python: ")


def command_line() -> str:
    return _listing("CLI: ")


def browser() -> str:
    return _listing("Browser: ")


def in_short() -> str:
    scans = _timings("CLI: scan, file")
    real, largest = scans.dropna(subset="faster"), scans.iloc[-1]
    ratios = listed([f"{scan.faster:.1f}× at {scan.rows:,} rows" for scan in real.itertuples()])
    memory = largest["note"].partition(";")[0]
    return (
        f"From file to report on {largest['cores']} cores, our speed against cleanlab with a "
        f"forest is {ratios}, each a real table. {largest['rows']:,} resampled rows take "
        f"{largest['seconds'] / 60:.1f} minutes and {memory}."
    )
