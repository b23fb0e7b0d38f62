from dataclasses import replace

import msgspec
import pytest

from ncrt_core.experiments.curves import draw_curves
from ncrt_core.experiments.grid import Cell, Grid
from ncrt_core.experiments.naming import name_experiments
from ncrt_core.experiments.outputs import outputs_of
from ncrt_core.experiments.results import Outcome, Results
from ncrt_core.experiments.store import Experiment
from ncrt_core.experiments.tables import all_sheets, by_measure, by_rate, latex, markdown
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace.datasets import Dataset, StoredFile

HOSTILE = "![](http://x.test) <b>a|b</b> 5% \\input{x}_"


def results(rates=(20,), **wrong_left):
    outcomes = {
        Cell("uniform", rate, seed, method): Outcome({"wrong_left": figure}, spent=10)
        for rate in rates
        for method, figures in wrong_left.items()
        for seed, figure in enumerate(figures)
    }
    return Results(Grid(("uniform",), rates, tuple(wrong_left), seeds=5), outcomes)


def test_a_table_gives_mean_and_sample_deviation():
    sheet = by_rate(results(ncrt=[1, 2, 3], fine=[4], incv=[]), "uniform", "wrong_left")
    assert sheet.lines == [["Method", "20%"], ["NCRT", "2.00 ± 1.00"], ["FINE", "4.00"]]


def test_a_stopped_grid_claims_only_the_seeds_that_ran():
    def claims(found):
        files = (StoredFile("flows.csv", "0", None),)
        experiment = Experiment(Dataset(files, "label"), TableOptions(), found.grid)
        built = {output.name: output.build for output in outputs_of(experiment, found)}
        return built["tables.md"](), built["tables.tex"]()

    for text in claims(results(ncrt=[1, 2, 3], fine=[4, 5])):
        assert "deviation over 2 to 3 of 5 seeds, unfinished at 5 of 25 cells" in text
        assert "uniform noise (2 to 3 of 5 seeds)" in text
        assert "Wilcoxon tests (2 of 5 seeds)" in text
    grid = Grid(("uniform",), (20,), ("ncrt",), seeds=5)
    for text in claims(Results(grid, dict.fromkeys(grid.cells, Outcome({"wrong_left": 1})))):
        assert "deviation over 5 seeds" in text
        assert "of 5" not in text and "unfinished" not in text


def test_experiments_that_differ_in_anything_differ_in_name():
    grid = Grid(("uniform",), (10, 20, 40), ("ncrt",), seeds=5, train_rows=500)
    first = Experiment(
        Dataset((StoredFile("flows.csv", "0", None),), "label"), TableOptions(), grid
    )
    grids = [{"seeds": 2}, {"train_rows": 900}, {"rates": (10, 30, 40)}, {"methods": ("fine",)}]
    options = [{"grouping": "binary"}, {"benign": "ok"}, {"ignore": ("ttl",)}, {"use": ("ttl",)}]
    others = [msgspec.structs.replace(first, grid=replace(grid, **change)) for change in grids]
    others += [
        msgspec.structs.replace(first, options=TableOptions(**c))
        for c in [*options, {"holdout": ("a=b",)}]
    ]
    assert len(set(name_experiments([first, *others]).values())) == 10
    assert list(name_experiments([first, others[0]]).values()) == [
        "5 seeds · uniform at 10, 20, 40%: ncrt",
        "2 seeds · uniform at 10, 20, 40%: ncrt",
    ]


def test_signed_ranks_are_one_sided_and_paired_by_seed():
    ours = [10, 20, 30, 40, 50]
    found = results(
        ncrt=ours, fine=[11, 22, 33, 44, 55], incv=[9, 22, 33, 44, 55], cl=[1, 2, 3, 4, 5], mlp=ours
    ).wilcoxon("wrong_left")
    assert found[["against", "W", "p"]].to_numpy().tolist() == [
        ["fine", 15, 1 / 32],
        ["incv", 14, 2 / 32],
        ["cl", 0, 1],
        ["mlp", 0, 1],
    ]


def test_time_left_follows_what_each_method_has_taken():
    grid = Grid(("uniform",), (20,), ("ncrt", "fine"), seeds=3)
    spent = {"ncrt": 50, "fine": 10}
    done = {cell: Outcome(spent=spent.get(cell.method, 0)) for cell in grid.cells[:5]}
    assert Results(grid, done).progress_words == "5 of 15 cells, about 2 minutes left"
    assert Results(grid, {}).progress_words == "0 of 15 cells"


def test_a_grid_with_nothing_run_has_empty_tables():
    empty = results(ncrt=[])
    assert list(all_sheets(empty)) == []
    assert by_measure(empty, "uniform", 20, "Training labels").cells.empty


def test_a_curve_holds_the_means_and_deviations():
    (curve,) = draw_curves(results((20, 40), ncrt=[1, 2, 3]), "wrong_left").data
    assert (list(curve.x), list(curve.y), list(curve.error_y.array)) == ([20, 40], [2, 2], [1, 1])


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (markdown, r"\!\[\](http\://x.test) \<b\>a\|b\</b\> 5% \\input{x}\_"),
        (latex, r"\textless{}/b\textgreater{} 5\% \textbackslash{}input\{x\}\_"),
    ],
)
def test_names_are_written_as_text_and_never_as_markup(write, expected):
    text = write(HOSTILE, all_sheets(results(**{HOSTILE: [1]})))
    assert text.count(expected) == 2  # as the file's name and as the method's
    assert "<b>" not in draw_curves(results(**{HOSTILE: [1]}), "wrong_left").data[0].name
