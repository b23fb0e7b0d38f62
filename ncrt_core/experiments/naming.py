"""The words that tell experiments apart, and say how much of one has run."""

from collections.abc import Sequence

from ncrt_core.experiments.results import Results
from ncrt_core.experiments.store import Experiment
from ncrt_core.wording import counted

GROUPED = {"detailed": "", "family": " by attack family", "binary": " as attack against benign"}


def heading(experiment: Experiment, results: Results) -> str:
    """It counts the seeds that have run, which in a stopped grid are not all that were planned."""
    grid, cells = experiment.grid, results.cells
    source = experiment.dataset.title + " (synthetic)" * experiment.dataset.synthetic
    words = [source + GROUPED[experiment.options.grouping]]
    words.append(counted(grid.train_rows or 0, "training row"))
    seeds = cells[cells["error"] == ""].groupby(["noise", "rate", "method"]).size()
    if len(seeds):
        words.append("mean ± deviation over " * any(seeds > 1) + results.seeds_in_words(seeds))
    if results.share < 1:
        words.append(f"unfinished at {len(results.outcomes):,} of {len(grid.cells):,} cells")
    return ", ".join(words)


def _facts(experiment: Experiment) -> list[str]:
    grid, options = experiment.grid, experiment.options
    columns = {"holding out": options.holdout, "ignoring": options.ignore, "using": options.use}
    return [
        counted(grid.seeds, "seed"),
        counted(grid.train_rows or 0, "training row"),
        GROUPED[options.grouping].strip() or "every label apart",
        f"benign is {', '.join(options.benign_classes)}" if options.benign else "",
        *(f"{verb} {', '.join(names)}" if names else "" for verb, names in columns.items()),
    ]


def name_experiments(experiments: Sequence[Experiment]) -> dict[str, str]:
    """By id. What sets one apart comes first, since a narrow list cuts off the end."""
    facts = [_facts(experiment) for experiment in experiments]
    differ = [len(set(values)) > 1 for values in zip(*facts, strict=True)]
    names = {}
    for experiment, own in zip(experiments, facts, strict=True):
        telling = [fact for fact, differs in zip(own, differ, strict=True) if fact and differs]
        names[experiment.id] = " · ".join([*telling, str(experiment.grid)])
    return names
