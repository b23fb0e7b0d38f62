"""The checks, and the flow fields that each cannot do without."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ncrt_core.findings import disputes
from ncrt_core.findings.checks import (
    burst,
    bystanders,
    fragments,
    housekeeping,
    known_attacker,
    lookalikes,
    no_payload,
    reversed_flows,
    scattered,
    strays,
    unlisted_scan,
    window_edge,
    wrong_name,
    wrong_service,
)
from ncrt_core.findings.flows import Flows
from ncrt_core.findings.sample import Candidate, Sample
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import listed


@dataclass(frozen=True)
class Need:
    words: str
    is_met: Callable[[Flows], bool]


BENIGN = Need("a benign class", lambda flows: bool(flows.data.benign_classes))
ADDRESSES = Need("addresses", lambda flows: flows.has("source", "destination"))
TIMES = Need("times", lambda flows: flows.has("start"))
PORTS = Need("destination ports", lambda flows: flows.has("destination_port"))
SERVICES = Need("destination ports", lambda flows: bool(flows.housekeeping))
PAYLOADS = Need("payload counts", lambda flows: flows.has("payload_out", "payload_back"))
SIZES = Need(
    "payload counts",
    lambda flows: flows.has("payload_out") or (flows.has("bytes_out", "packets_out", "protocol")),
)
DIRECTIONS = Need(
    "addresses",
    lambda flows: ADDRESSES.is_met(flows) or reversed_flows.can_go_by_values(flows),
)


@dataclass(frozen=True)
class Check:
    title: str
    find: Callable[[Sample], Iterator[Candidate]]
    needs: tuple[Need, ...] = ()

    def lacks(self, flows: Flows) -> list[str]:
        return [need.words for need in self.needs if not need.is_met(flows)]


CHECKS = {
    no_payload.KIND: Check("No payload", no_payload.find, (BENIGN, SIZES)),
    fragments.KIND: Check("Fragments", fragments.find, (BENIGN, PAYLOADS)),
    housekeeping.KIND: Check("Housekeeping", housekeeping.find, (BENIGN, SERVICES)),
    bystanders.KIND: Check("Bystanders", bystanders.find, (BENIGN, ADDRESSES)),
    reversed_flows.KIND: Check("Reversed flows", reversed_flows.find, (BENIGN, DIRECTIONS)),
    window_edge.KIND: Check("Window edge", window_edge.find, (BENIGN, TIMES)),
    unlisted_scan.KIND: Check("Unlisted scan", unlisted_scan.find, (BENIGN, PORTS, SIZES)),
    known_attacker.KIND: Check("Known attacker", known_attacker.find, (BENIGN, ADDRESSES)),
    burst.KIND: Check("Burst", burst.find, (BENIGN, PORTS)),
    wrong_name.KIND: Check("Wrong name", wrong_name.find, (TIMES,)),
    wrong_service.KIND: Check("Wrong service", wrong_service.find, (PORTS,)),
    lookalikes.KIND: Check("Lookalikes", lookalikes.find),
    strays.KIND: Check("Strays", strays.find, (ADDRESSES, TIMES)),
    scattered.KIND: Check("Scattered", scattered.find),
}
TITLES = {kind: check.title for kind, check in CHECKS.items()} | {disputes.KIND: "Second opinion"}


def run_checks(sample: Sample) -> list[Candidate]:
    usable = [check for check in CHECKS.values() if not check.lacks(sample.flows)]
    return [candidate for check in usable for candidate in check.find(sample)]


@lru_cache(maxsize=2)
def checks_not_run(data: LabelledTable) -> str | None:
    """A sentence on the checks that the table lacks the fields for, if there are any."""
    flows = Flows(data)
    lacking = {check.title: lacks for check in CHECKS.values() if (lacks := check.lacks(flows))}
    if not lacking:
        return None
    needs = list(dict.fromkeys(need for lacks in lacking.values() for need in lacks))
    titles = listed([title.lower() for title in lacking], len(lacking))
    count = f"{len(lacking)} of {len(CHECKS)} checks"
    return f"{count} could not run, for lack of {listed(needs, len(needs))}: {titles}."
