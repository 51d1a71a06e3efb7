"""Builds and merges status conditions."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from rayreconcile_api.meta import Condition

# The API server refuses the whole status over a reason or message that breaks its rules.
_REASON = re.compile(r"[A-Za-z]([A-Za-z0-9_,:]{0,1000}[A-Za-z0-9_])?")
_MESSAGE_CHARACTERS = 4000

# Most objects have the same few, and every pass builds them. It must see no text that is not yet cut short.
_shared_condition = lru_cache(maxsize=256)(Condition)


def condition(condition_type: str, holds: bool | None, reason: str, message: str = "") -> Condition:
    return _shared_condition(
        type=condition_type,
        status="Unknown" if holds is None else "True" if holds else "False",
        reason=reason if _REASON.fullmatch(reason) else "Unknown",
        message=message[:_MESSAGE_CHARACTERS],
    )


def merge_conditions(
    stored: Iterable[Condition], current: Iterable[Condition], now: datetime, *, drop: Iterable[str] = ()
) -> tuple[Condition, ...]:
    """Keeps the stored order and other controllers' conditions. A time moves only when a status flips."""
    dropped = set(drop)
    merged = {each.type: each for each in stored}
    for new in current:
        dropped.discard(new.type)
        old = merged.get(new.type)
        since = old.last_transition_time if old and old.status == new.status else now.replace(microsecond=0)
        if old is None or vars(old) != vars(new) | {"last_transition_time": since}:
            merged[new.type] = new.model_copy(update={"last_transition_time": since})
    return tuple(each for each in merged.values() if each.type not in dropped)
