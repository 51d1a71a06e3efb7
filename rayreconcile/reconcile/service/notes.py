"""Notes in the metadata of a service's objects, which are all that a restart remembers."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile.ownership import patch_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object


def annotate(target: Object, notes: Mapping[str, str | None]) -> Patch:
    """Not guarded by version: nobody else writes these keys, and the rest of the object is busy."""
    return Patch(target.ref, {"metadata": {"annotations": dict(notes)}}, lane=Lane.of_object(target.name))


def adopt(orphan: Object, owner: Json, *, lane: str) -> list[Action]:
    others = (each.to_wire() for each in orphan.metadata.owner_references)
    return [patch_metadata(orphan, {"ownerReferences": [*others, owner]}, lane=lane)]


def as_note(value: Json) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def noted(holder: Object, key: str) -> Json | None:
    """A damaged note counts as none."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(holder.annotations.get(key, "")), dict):
            return value
    return None


def noted_time(holder: Object, key: str) -> datetime | None:
    with suppress(ValueError):
        if (time := datetime.fromisoformat(holder.annotations.get(key, ""))).tzinfo:
            return time
    return None


def rounded_up(time: datetime) -> datetime:
    """Stored times have whole seconds, and a wait must not end early for that."""
    return (time + timedelta(microseconds=999_999)).replace(microsecond=0)
