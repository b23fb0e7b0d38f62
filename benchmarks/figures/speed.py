"""The figures on time and memory."""

import numpy as np
import pandas as pd

from benchmarks.figures.tables import markdown, read_results


def _timings(start: str) -> pd.DataFrame:
    timings = read_results("speed").fillna({"peer": "", "note": ""})
    timings["size"] = timings["rows"].map("{:,}".format) + np.where(timings["real"], " real", "")
    timings["faster"] = timings["peer_seconds"] / timings["seconds"]
    return timings[timings["what"].str.startswith(start)]


def _listing(start: str) -> str:
    timings = _timings(start).sort_values("rows", kind="stable")
    order = pd.factorize(timings["what"])[0].argsort(kind="stable")
    table = (
        pd.DataFrame(
            {
                "Rows": timings["size"],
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
    return markdown(table.loc[:, (table.fillna("") != "").any()], "", 1)


def python() -> str:
    return _listing("Python: ")


def command_line() -> str:
    return _listing("CLI: ")


def browser() -> str:
    return _listing("Browser: ")


def in_short() -> str:
    scans, whole = _timings("Python: scan, `combined`"), _timings("CLI: scan, file").iloc[-1]
    ratios = " and ".join(f"{scan.faster:.1f}× at {scan.size} rows" for scan in scans.itertuples())
    memory = whole["note"].partition(";")[0]
    return (
        f"On {whole['cores']} cores, the speed of a scan against cleanlab with a forest is "
        f"{ratios}. {whole['size']} rows take {whole['seconds'] / 60:.1f} minutes and {memory}."
    )
