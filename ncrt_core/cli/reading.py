"""From the options that every command shares to a table or a dataset."""

from argparse import Namespace
from dataclasses import replace

from ncrt_core.io.table import Source
from ncrt_core.os_names import readable
from ncrt_core.pipeline.injection.noise import Noise, parse_noise
from ncrt_core.schema.options import Choices
from ncrt_core.session.default_options import usual_choices
from ncrt_core.session.opening import identify_dataset
from ncrt_core.session.session import Desk, open_desk
from ncrt_core.wording import listed
from ncrt_core.workspace.options import with_roles
from ncrt_core.workspace.store import Workspace


def choices_from(options: Namespace, workspace: Workspace, sources: tuple[Source, ...]) -> Choices:
    """How these files are usually read, overlaid with what the options say."""
    earlier = usual_choices(workspace, sources, options.label)
    return replace(
        with_roles(earlier, options.ignore, options.use),
        holdout=earlier.holdout
        if options.holdout is None
        else tuple(map(readable, options.holdout)),
        grouping=options.grouping or earlier.grouping,
        benign=options.benign or earlier.benign,
    )


def desk_from(
    options: Namespace, workspace: Workspace, sources: tuple[Source, ...], noise: Noise | None
) -> Desk:
    """Neither the files nor the options are stored."""
    choices = choices_from(options, workspace, sources)
    dataset = identify_dataset(workspace, sources, choices, noise)
    return open_desk(workspace, dataset, choices=replace(choices, label=dataset.label))


def holdout_notes(options: Namespace, choices: Choices) -> list[str]:
    """Says what is held out, where the command line did not."""
    if options.holdout is not None or not choices.holdout:
        return []
    return [f"Holding out {listed(choices.holdout)} as the test split. --no-holdout lets it in."]


def noise_from(options: Namespace) -> Noise | None:
    return None if options.noise in (None, "none") else parse_noise(options.noise, options.seed)
