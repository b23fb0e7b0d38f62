"""Every comparison that an export allows."""

from dataclasses import dataclass

from ncrt_core.errors import InputError
from ncrt_core.session.benefit.by_class import Comparison, compare_by_class
from ncrt_core.session.benefit.by_spot_check import Benefit, measure_benefit, obstacle
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.spot_checks import latest_spot_check


@dataclass(frozen=True, repr=False)
class Answer:
    on_spot_check: Benefit | None
    by_class: Comparison | None
    obstacles: list[str]  # why one of them is missing

    def __repr__(self) -> str:
        said = [self.on_spot_check.words] if self.on_spot_check else []
        said += [repr(self.by_class)] if self.by_class else []
        return "\n\n".join([*said, *self.obstacles])


def did_it_help(plan: ExportPlan) -> Answer:
    check = latest_spot_check(plan.session)
    try:
        by_class = compare_by_class(plan)
    except InputError as error:
        return Answer(None, None, [str(error)])
    try:
        if reason := obstacle(plan, check):
            return Answer(None, by_class, [reason])
        assert check
        return Answer(measure_benefit(plan, check), by_class, [])
    except InputError as error:
        return Answer(None, by_class, [str(error)])
