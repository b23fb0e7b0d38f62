"""From the options that every command shares to a table or a dataset."""

from argparse import Namespace
from dataclasses import replace

from ncrt_core.pipeline.noise import Noise, parse_noise
from ncrt_core.tables import Choices, Source
from ncrt_core.workspace.choices import with_roles
from ncrt_core.workspace.store import Workspace
from ncrt_core.workspace.usual_choices import usual_choices


def choices_from(options: Namespace, workspace: Workspace, sources: tuple[Source, ...]) -> Choices:
    """How these files are usually read, overlaid with what the options say."""
    earlier = usual_choices(workspace, sources, options.label)
    return replace(
        with_roles(earlier, options.ignore, options.use),
        holdout=earlier.holdout if options.holdout is None else tuple(options.holdout),
        grouping=options.grouping or earlier.grouping,
        benign=options.benign or earlier.benign,
    )


def noise_from(options: Namespace) -> Noise | None:
    return None if options.noise in (None, "none") else parse_noise(options.noise, options.seed)
