"""Ids, timestamps and JSON, as they are stored and sent."""

import hashlib
import uuid
from datetime import UTC, datetime

import msgspec


def new_id() -> str:
    return uuid.uuid4().hex


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def to_json(value: object) -> str:
    # NumPy's scalars are not JSON's.
    return msgspec.json.encode(value, enc_hook=lambda number: number.item()).decode()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(to_json(parts).encode()).hexdigest()[:24]
