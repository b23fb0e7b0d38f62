"""Filling the templates. Every value is escaped, so users' text stays text."""

from functools import cache

import jinja2

from ncrt_core.findings.catalogue import TITLES
from ncrt_core.session.report.svg import TimeAxis, dots
from ncrt_core.wording import counted


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ncrt_core.session.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": counted, "thousands": "{:,}".format}
    environment.globals |= {"titles": TITLES, "dots": dots, "TimeAxis": TimeAxis}
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
