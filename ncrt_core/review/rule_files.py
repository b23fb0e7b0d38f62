"""Rules as TOML."""

from collections.abc import Sequence

import msgspec

from ncrt_core.errors import InputError
from ncrt_core.review.rules import Rule
from ncrt_core.schema.filters import Filter


class _Entry(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    reason: str = ""
    replace: str | list[str] = []
    any_attack: bool = False
    new: str | None = msgspec.field(name="with", default=None)
    drop: bool = False
    earlier_runs: list[str] = []
    made_by: str = ""
    where: list[Filter] = []


class _RuleFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: tuple[_Entry, ...] = ()


def rules_text(rules: Sequence[Rule]) -> bytes:
    return msgspec.toml.encode(_RuleFile(tuple(map(_entry, rules))))


def parse_rules(content: bytes, name: str) -> tuple[Rule, ...]:
    try:
        # Through plain types, so that a time typed without quotes is the text that it looks like.
        plain = msgspec.to_builtins(msgspec.toml.decode(content.decode("utf-8-sig")))
        return tuple(map(_rule, msgspec.convert(plain, _RuleFile).rule))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is not a rules file in UTF-8 TOML: {error}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _entry(rule: Rule) -> _Entry:
    return _Entry(
        name=rule.name,
        reason=rule.reason,
        replace=rule.labels[0] if len(rule.labels) == 1 else list(rule.labels),
        any_attack=rule.any_attack,
        new=None if rule.drop else rule.new,
        drop=rule.drop,
        earlier_runs=list(rule.earlier_runs),
        made_by=rule.made_by,
        where=list(rule.where),
    )


def _rule(entry: _Entry) -> Rule:
    return Rule(
        name=entry.name,
        reason=entry.reason,
        labels=(entry.replace,) if isinstance(entry.replace, str) else tuple(entry.replace),
        any_attack=entry.any_attack,
        new=entry.new,
        drop=entry.drop,
        earlier_runs=tuple(entry.earlier_runs),
        made_by=entry.made_by,
        where=tuple(entry.where),
    )
