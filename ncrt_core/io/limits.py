"""How large an input may be. Every limit is far above real traffic tables."""

from ncrt_core.errors import InputError

MIB = 2**20
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_LINE_BYTES = MIB
MAX_UNPACKED_BYTES = 16 * 1024 * MIB
MAX_PACKING_RATIO = 200  # flow tables shrink 5 to 30 times
ALWAYS_UNPACKED_BYTES = 64 * MIB  # up to this size, any ratio is harmless


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Check that each flow is a row, not a column."
        )


def line_too_long(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the line is longer than the limit of {MAX_LINE_BYTES // MIB} MiB. "
        "Check that this is a table with one flow on each line."
    )


def unpacked_limit(packed_bytes: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))


def check_unpacked(name: str, unpacked_bytes: int, packed_bytes: int) -> None:
    limit = unpacked_limit(packed_bytes)
    if unpacked_bytes > limit:
        fix = "Split it" if limit == MAX_UNPACKED_BYTES else "If it is a real table, unpack it"
        raise InputError(
            f"{name} has an unpacked size above the limit of {limit // MIB:,} MiB "
            f"for a file of its size. {fix} first."
        )
