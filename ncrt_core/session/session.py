"""A dataset as it stands now, and what can be done with it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.findings.headline import headline
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Source
from ncrt_core.methods.base import Progress, no_progress
from ncrt_core.methods.catalogue import DEFAULT_METHOD
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.config import ScanConfig, ThresholdOverrides
from ncrt_core.pipeline.feedback import ReviewedTable
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.decisions import Decided, Decision, apply_decisions
from ncrt_core.review.history import UNDO, Act, Action, Analyst, History
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import TableOptions
from ncrt_core.session import bulk_actions, opening
from ncrt_core.session.bulk_actions import Batch, BulkAction
from ncrt_core.session.default_options import options_for
from ncrt_core.session.in_force import decisions_in_force
from ncrt_core.session.scan_fit import changes_since, fitting_scan
from ncrt_core.session.unapplied import require_clear_label
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.action_log import record, reverse
from ncrt_core.workspace.datasets import Dataset, find_dataset
from ncrt_core.workspace.jobs import Job, latest_job, start_job
from ncrt_core.workspace.scans import (
    ScanSettings,
    StoredScan,
    list_scans,
    load_opinion,
    load_result,
    move_thresholds,
    save_scan,
)
from ncrt_core.workspace.store import Workspace, open_workspace

DEFAULT_CONFIG, NO_OVERRIDES = ScanConfig(), ThresholdOverrides()

_status = lru_cache(maxsize=4)(ScanResult.status)
_review_order = lru_cache(maxsize=4)(ScanResult.review_order)


class Arguments(NamedTuple):
    """How a command or a program named the table. The dashboard has none."""

    paths: Sequence[Path] = ()  # files and folders
    sources: tuple[Source, ...] = ()  # in that order, which need not be the dataset's
    omits_label: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Session:
    """A snapshot, cheap to take. What changes the workspace returns the session that follows."""

    workspace: Workspace
    dataset: Dataset
    options: TableOptions
    data: LabelledTable
    history: History
    decided: Decided
    latest_scan: StoredScan | None  # of those that were made under `options`
    analyst: Analyst
    arguments: Arguments

    def refreshed(self) -> "Session":
        session = open_session(self.workspace, self.dataset, self.analyst)
        return replace(session, arguments=self.arguments)

    def caught_up(self) -> "Session":
        """With what has been recorded since, but the same options and scan."""
        history, decided = decisions_in_force(self.workspace, self.dataset, self.options, self.data)
        return replace(self, history=history, decided=decided)

    # The table

    def stored(self) -> "Session":
        """Keeps its files in the workspace, and remembers its options."""
        return replace(
            self, dataset=opening.store_dataset(self.workspace, self.dataset, self.options)
        )

    def reopened(self, options: TableOptions, noise: Noise | None) -> "Session":
        """The same files, stored under other options or with other noise."""
        dataset = opening.open_dataset(
            self.workspace, self.dataset.sources(self.workspace), options, noise
        )
        return open_session(self.workspace, dataset, self.analyst)

    def with_noise(self, noise: Noise | None) -> LabelledTable:
        return opening.read_dataset(
            self.workspace, replace(self.dataset, noise=noise), self.options
        )

    @cached_property
    def without_noise(self) -> LabelledTable:
        return self.with_noise(None)

    @cached_property
    def truth(self) -> IntVector | None:
        """Each row's true class, which is known only where noise was injected."""
        if self.dataset.noise is None:
            return None
        return self.without_noise.families.classes_of(self.without_noise.labels.codes)

    # Scans

    def run_scan(
        self,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        *,
        with_decisions: bool = False,
        like: str | None = None,
        opinion: pd.DataFrame | None = None,
        overrides: ThresholdOverrides = NO_OVERRIDES,
        progress: Progress = no_progress,
        **rest_of_config: Any,
    ) -> "Session":
        """In this process. `like` is the id of a reviewed dataset to learn from instead.

        With no two classes to learn from, it only maps and groups the rows. An `opinion` that is
        in no column is kept for the scans that follow, until another, or an empty one, is given.
        """
        from ncrt_core.pipeline.fitted_scan import FittedScan  # only a scan needs scikit-learn

        config = ScanConfig(method, seed, **rest_of_config)
        now = self.caught_up()
        table = now.decided.as_reviewed(self.data) if with_decisions else self.data
        example = self._example(like) if like else None
        if opinion is None and not self.data.opinion_columns and (scans := self.scans):
            opinion = load_opinion(self.workspace, scans[0].id)
        if example or now.has_labels_to_learn(with_decisions=with_decisions):
            result = FittedScan(
                table, config, like=example, opinion=opinion, progress=progress
            ).result
        else:
            from ncrt_core.pipeline.unlabelled import scan_unlabelled

            result = scan_unlabelled(self.data, config)
        progress("Saving", 0.98)
        settings = ScanSettings(config, self.options, with_decisions, like)
        thresholds = overrides.applied_to(config.thresholds or result.suggested)
        kept = None if opinion is None or opinion.empty else opinion
        scan = save_scan(self.workspace, self.dataset, settings, result, thresholds, kept)
        return replace(self.caught_up(), latest_scan=scan)

    def has_labels_to_learn(self, *, with_decisions: bool) -> bool:
        return self.data.has_classes or (with_decisions and bool(self.decided.certain.any()))

    def start_scan(
        self,
        config: ScanConfig = DEFAULT_CONFIG,
        *,
        with_decisions: bool = False,
        like: str | None = None,
    ) -> None:
        """As `run_scan`, in the background, under the options that are stored now."""
        options = opening.current_options(self.workspace, self.dataset)
        settings = ScanSettings(config, options, with_decisions, like)
        start_job(self.workspace, "scan", self.dataset.id, settings)

    def rescan(self, thresholds: Thresholds | None = None, *, with_decisions: bool = False) -> None:
        """Starts the last scan again."""
        last = self.latest_scan.settings if self.latest_scan else self.scans[0].settings
        config = replace(last.config, thresholds=thresholds)
        self.start_scan(
            config, with_decisions=with_decisions or last.with_decisions, like=last.like
        )

    def _example(self, dataset_id: str) -> ReviewedTable:
        example, own = find_dataset(self.workspace, dataset_id), self.dataset
        if example is None:
            raise InputError("The dataset to learn from has been deleted. Choose another, or none.")
        if own.noise:
            raise InputError(
                "Noise cannot be injected into a table that is judged against another."
            )
        if {file.checksum for file in own.files} & {file.checksum for file in example.files}:
            raise InputError(
                f"{own.title} is part of {example.title}, so its labels would vouch for "
                "themselves. Scan it with your decisions instead."
            )
        reviewed = open_session(self.workspace, example)
        return reviewed.decided.as_reviewed(reviewed.data)

    @property
    def scan_job(self) -> Job | None:
        return latest_job(self.workspace, "scan", self.dataset.id)

    @property
    def scans(self) -> list[StoredScan]:
        """All of them as they are stored now, whether or not they fit. The latest comes first."""
        return list_scans(self.workspace, self.dataset)

    @property
    def why_outdated(self) -> str | None:
        """If there are scans and none fits the options, what has changed since the last."""
        if self.latest_scan or not (scans := self.scans):
            return None
        if not (changes := changes_since(self.workspace, self.dataset, scans[0], self.options)):
            return None
        title = self.dataset.title
        return f"The last scan of {title} no longer fits, after a change of {listed(changes)}."

    @property
    def scan(self) -> StoredScan:
        if self.latest_scan:
            return self.latest_scan
        if why := self.why_outdated:
            command = "Run `ncrt scan` again, with the same options as here."
            raise InputError(why, command=command, dashboard="Scan it again on the Data page.")
        raise InputError(
            f"{self.dataset.title} has not been scanned.",
            command="Run `ncrt scan` first.",
            dashboard="Scan it on the Data page first.",
        )

    @property
    def result(self) -> ScanResult:
        return load_result(self.workspace, self.scan.id, self.data)

    @property
    def status(self) -> IntVector:
        return _status(self.result, self.scan.thresholds)

    @property
    def review_order(self) -> IntVector:
        return _review_order(self.result, self.scan.thresholds)

    @property
    def headline(self) -> str:
        # A rescan doubts the old labels of corrected rows, which are no news.
        known = ~self.decided.undecided & self.scan.settings.with_decisions
        counts = self.result.status_counts(self.status, known)
        apart = f" That is besides {counted(int(known.sum()), 'decided row')}." * bool(known.any())
        return headline(self.result.ranked_findings, counts) + apart

    @property
    def named_order(self) -> IntVector:
        """The rows' positions, with the files in the order in which the caller named them."""
        table = self.data.table
        return table.rows_in_order(self.arguments.sources or table.sources)

    def move_thresholds(self, moved: dict[str, float]) -> None:
        """Only those named, so that a tab with old values cannot put the others back."""
        valid = vars(msgspec.convert(vars(self.scan.thresholds) | moved, Thresholds))
        move_thresholds(self.workspace, self.scan.id, {n: valid[n] for n in valid.keys() & moved})

    # Decisions

    def act(self, how: str, about: str = "") -> Act:
        act, scan = Act(self.analyst.name, self.analyst.id, how, about), self.latest_scan
        return replace(act, scan=scan.id, thresholds=scan.thresholds) if scan else act

    def record(self, act: Act, decisions: tuple[Decision, ...]) -> None:
        """Whatever has been decided meanwhile. Many rows at once go through a `Batch`."""
        with self.workspace.writing() as database:
            record(database, self.dataset, self.data.table.places, act, decisions)

    def plan(self, *actions: BulkAction, override: bool = False) -> Batch:
        """What the actions would do, in order. `override` lets them decide decided rows anew."""
        return bulk_actions.plan_batch(self, actions, override=override)

    def undo(self, number: int | None = None) -> Action:
        """Takes back the action with that number, or the last that stands, and returns it."""
        require_clear_label(self)
        action = self.caught_up().history.to_undo(number, self.dataset.title)
        self.reverse(UNDO, action.act.id)
        return action

    def reverse(self, how: str, action_id: str) -> None:
        """`how` is UNDO or REDO."""
        reverse(self.workspace, self.act(how), action_id)

    def without(self, numbers: Collection[int]) -> "Session":
        """As it would be if those actions were undone."""
        if not numbers:
            return self
        history = self.history.without(numbers)
        decided = apply_decisions(self.data.labels, history.in_force())
        return replace(self, history=history, decided=decided)


def open_session(
    workspace: Workspace,
    dataset: Dataset,
    analyst: Analyst | None = None,
    options: TableOptions | None = None,
) -> Session:
    options = options or opening.current_options(workspace, dataset)
    data = opening.read_dataset(workspace, dataset, options)
    history, decided = decisions_in_force(workspace, dataset, options, data)
    latest = fitting_scan(workspace, dataset, options)
    return Session(
        workspace,
        dataset,
        options,
        data,
        history,
        decided,
        latest,
        analyst or Analyst(),
        Arguments(),
    )


def open_files(
    folder: Path | None, paths: Sequence[Path], noise: Noise | None = None, **given: Any
) -> Session:
    """`given` are the keywords of `TableOptions.updated`. Nothing is stored until `stored`."""
    sources = find_sources(paths)  # first, so that a mistyped path makes no workspace
    workspace = open_workspace(folder)
    options = options_for(workspace, sources, **given)
    dataset = opening.identify_dataset(workspace, sources, options, noise)
    session = open_session(workspace, dataset, options=replace(options, label=dataset.label))
    return replace(session, arguments=Arguments(paths, sources, given.get("label") is None))
