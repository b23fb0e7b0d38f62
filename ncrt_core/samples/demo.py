"""A synthetic working day on a small office network, with some labels wrong on purpose."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

DEMO_NAME = "demo-flows.csv"
BENIGN = "Benign"
SCATTERED_ERRORS = 0.03
DEMO_SEED = 3  # under some others, the method takes the scattered errors for overlap
PAIRS = (
    ("src_ip", "dst_ip"),
    ("src_port", "dst_port"),
    ("packets_out", "packets_back"),
    ("bytes_out", "bytes_back"),
)
OTHER_SIDE = dict([*PAIRS, *((back, out) for out, back in PAIRS)])
DAY = pd.Timestamp("2026-03-10")


def hosts(prefix: str, first: int, last: int) -> tuple[str, ...]:
    return tuple(f"{prefix}.{number}" for number in range(first, last + 1))


# Outside addresses come from the ranges that RFC 5737 keeps for documentation.
DESKS = hosts("192.168.10", 5, 40)
SITES = hosts("198.51.100", 10, 90)
SERVER = ("192.168.10.50",)
ATTACKER = ("203.0.113.66",)


@dataclass(frozen=True)
class Activity:
    """One kind of traffic. Sizes and times are medians, with log-normal spread."""

    label: str
    flows: int
    ports: tuple[int, ...]
    packets: tuple[float, float]  # out, back
    payload: tuple[float, float]  # bytes a packet: out, back
    gap: float  # seconds between packets
    sources: tuple[str, ...] = DESKS
    targets: tuple[str, ...] = SITES
    hours: tuple[float, float] = (8, 18)
    protocol: str = "tcp"
    endings: tuple[str, ...] = ("closed", "closed", "closed", "reset")
    windows: tuple[int, ...] = (8192, 29200, 64240, 65535)
    spread: float = 0.6
    filed_as: str | None = None  # the wrong label that the whole activity was given
    is_reversed: bool = False  # recorded from the target's side


DNS = Activity(
    BENIGN, 1100, (53,), (1, 1), (42, 130), 0.02,
    targets=("192.168.10.3",), protocol="udp", endings=("none",), windows=(0,), spread=0.3,
)  # fmt: skip
SCAN = Activity(
    "Port scan", 620, tuple(range(1, 10_000)), (1, 1), (0, 0), 0.0001, ATTACKER, SERVER, (11, 11.5),
    endings=("rejected",), windows=(1024, 29200), spread=0.25,
)  # fmt: skip
BEACON = Activity(
    "Botnet", 170, (8080,), (5, 4), (48, 32), 0.02, DESKS[9:12], ("203.0.113.9",),
    windows=(8192,), spread=0.2,
)  # fmt: skip
FLOOD = Activity(
    "DoS", 680, (80,), (6, 4), (60, 1300), 1.6, hosts("203.0.113", 100, 107), SERVER, (9.5, 10),
    endings=("reset", "open"), windows=(251, 29200), spread=0.35,
)  # fmt: skip
GUESSING = Activity(
    "Brute force", 280, (22, 22, 21), (20, 30), (95, 85), 0.22, ATTACKER, SERVER, (12, 13),
    endings=("closed",), windows=(29200,), spread=0.2,
)  # fmt: skip
OFFICE_DAY = (
    Activity(BENIGN, 1900, (443, 443, 443, 80), (12, 14), (110, 800), 0.08),
    Activity(BENIGN, 330, (443,), (400, 1100), (20, 1350), 0.03),
    Activity(BENIGN, 260, (993, 587), (18, 16), (190, 260), 0.4, targets=SITES[:2]),
    Activity(BENIGN, 130, (22,), (90, 80), (60, 140), 0.9, DESKS[:3], SERVER, spread=0.8),
    DNS,
    replace(DNS, flows=150, ports=(123,), payload=(48, 48), targets=SITES[-2:], spread=0.1),
    FLOOD,
    GUESSING,
    Activity(
        "Exfiltration", 24, (443,), (2600, 900), (1380, 6), 0.05, DESKS[3:4], ("203.0.113.9",),
        (16, 17), windows=(8192,), spread=0.3,
    ),
    SCAN,
    BEACON,
    # Labels made from a list of known attackers miss whatever an infected desk does.
    replace(
        SCAN, flows=330, sources=DESKS[3:4], targets=DESKS[10:], hours=(14, 14.75),
        packets=(1, 0), endings=("unanswered",), windows=(1024,), filed_as=BENIGN,
    ),
    replace(
        BEACON, flows=60, sources=DESKS[3:4], ports=(8443,), payload=(75, 32), hours=(13, 18),
        filed_as=BENIGN,
    ),
)  # fmt: skip
SCHEDULE_FAULTS = (
    # The flood began before the schedule says, and the sensor saw some of it the wrong way round.
    replace(FLOOD, flows=70, hours=(9.44, 9.5), windows=(14600,), filed_as=BENIGN),
    replace(FLOOD, flows=80, is_reversed=True, filed_as=BENIGN),
    # Whatever the attacker sent during an attack has that attack's label, even if it failed.
    replace(
        DNS, flows=45, sources=ATTACKER, hours=GUESSING.hours, payload=(75, 420),
        filed_as=GUESSING.label,
    ),
    *(
        replace(each, label=BENIGN, flows=n, packets=(3, 2), payload=(0, 0), filed_as=each.label)
        for each, n in ((GUESSING, 100), (FLOOD, 50))
    ),
    # The next attack went on under the name of an earlier one.
    replace(GUESSING, flows=90, ports=(23,), hours=(13, 13.3), filed_as=FLOOD.label),
)  # fmt: skip


def _flows(activity: Activity, rng: np.random.Generator) -> pd.DataFrame:
    count = activity.flows

    def around(median: float | np.ndarray, spread: float = activity.spread) -> np.ndarray:
        return median * rng.lognormal(0, spread, count)

    length = around(1)
    out = np.ceil(around(activity.packets[0] * length, 0.1) - 0.4).clip(1).astype(int)
    back = np.round(around(activity.packets[1] * length, 0.1)).astype(int)
    gap = around(activity.gap)
    flows = pd.DataFrame(
        {
            "timestamp": DAY + pd.to_timedelta(rng.uniform(*activity.hours, count), "h").round("s"),
            "src_ip": rng.choice(activity.sources, count),
            "src_port": rng.integers(32768, 61000, count),
            "dst_ip": rng.choice(activity.targets, count),
            "dst_port": rng.choice(activity.ports, count),
            "protocol": activity.protocol,
            "ending": rng.choice(activity.endings, count),
            "duration": (gap * (out + back - 1)).round(6),
            "packets_out": out,
            "packets_back": back,
            "bytes_out": (out * around(activity.payload[0]).clip(max=1460)).astype(int),
            "bytes_back": (back * around(activity.payload[1]).clip(max=1460)).astype(int),
            "mean_gap": np.where(out + back > 1, gap, 0).round(6),
            "tcp_window": rng.choice(activity.windows, count),
            "label": activity.filed_as or activity.label,
            "truth": activity.label,
        }
    )
    return flows.rename(columns=OTHER_SIDE) if activity.is_reversed else flows


def demo_flows(
    seed: int = DEMO_SEED, activities: tuple[Activity, ...] = (*OFFICE_DAY, *SCHEDULE_FAULTS)
) -> tuple[pd.DataFrame, pd.Series]:
    """The table as an analyst gets it, and each row's true label."""
    rng = np.random.default_rng(seed)
    flows = pd.concat(_flows(activity, rng) for activity in activities)
    flows = flows.sort_values("timestamp", kind="stable", ignore_index=True)
    slipped = rng.random(len(flows)) < SCATTERED_ERRORS
    attacks = flows["truth"][flows["truth"] != BENIGN].to_numpy()
    other = np.where(flows["truth"] == BENIGN, rng.choice(attacks, len(flows)), BENIGN)
    flows.loc[slipped, "label"] = other[slipped]
    return flows.drop(columns="truth"), flows["truth"]
