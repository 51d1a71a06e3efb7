"""Pauses between replacements of pods that keep dying young.

Each replacement carries the number of deaths before it, so counting one dead pod twice changes nothing.
While no pod stands in its place, the count is kept on the cluster.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from pydantic import TypeAdapter, ValidationError

from rayreconcile.actions import REWRITTEN, Failure
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import cause_of_death
from rayreconcile_api.base import Projection, Time
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

YOUNG = timedelta(minutes=2)
FIRST_PAUSE = timedelta(seconds=10)
LONGEST_PAUSE = timedelta(minutes=5)
_CAUSE_CHARACTERS = 300
_AFTER_REWRITE = 4
"""Counts as so many deaths, which is a pause of 40 s: each try stores a pod."""


class Streak(Projection):
    deaths: int
    last: Time
    cause: str
    template: str
    """The fingerprint of what failed. An edit may be the cure, so it ends the streak."""

    @property
    def retry_at(self) -> datetime | None:
        """The first replacement is immediate."""
        if self.deaths < 2:
            return None
        pause: timedelta = FIRST_PAUSE * 2 ** min(self.deaths - 2, 16)
        return self.last + min(pause, LONGEST_PAUSE)


_BY_GROUP = TypeAdapter(dict[str, Streak])


def recorded_streaks(cluster: RayCluster) -> dict[str, Streak]:
    if keys.POD_FAILURES not in cluster.annotations:
        return {}
    try:
        return _BY_GROUP.validate_json(cluster.annotations[keys.POD_FAILURES])
    except ValidationError:  # Edited by hand; the next write replaces it.
        return {}


def as_annotation(streaks: Mapping[str, Streak], room: int) -> str | None:
    """As many as fit into `room` bytes, the longest first. A group that is left out loses only its pause."""
    kept: dict[str, Streak] = {}
    for name, streak in sorted(streaks.items(), key=lambda each: -each[1].deaths):
        room -= len(_BY_GROUP.dump_json({name: streak}))
        if room < 0:
            break
        kept[name] = streak
    return (
        _BY_GROUP.dump_json({name: kept[name] for name in streaks if name in kept}).decode() if kept else None
    )


def next_streak(
    streak: Streak | None, dead: Sequence[Pod], *, recovered: bool, template: str, now: datetime
) -> Streak | None:
    if not dead:
        return streak if streak and streak.template == template and not recovered else None
    deaths, worst = max(((_deaths(pod, now), pod) for pod in dead), key=lambda each: each[0])
    cause = cause_of_death(worst)[:_CAUSE_CHARACTERS]
    if streak and (streak.deaths, streak.template) == (deaths, template) and _died_by(worst, streak.last):
        return streak
    return Streak(deaths=deaths, last=_rounded_up(now), cause=cause, template=template)


def refused(earlier: Streak | None, failure: Failure, *, template: str, now: datetime) -> Streak:
    """A pause after a create whose every try changes something, and so would wake the cluster at once."""
    least = _AFTER_REWRITE if failure.code == REWRITTEN else 2
    deaths = max(least, earlier.deaths + 1 if earlier else 0)
    cause = f"cannot create the pod: {failure.message}"[:_CAUSE_CHARACTERS]
    return Streak(deaths=deaths, last=_rounded_up(now), cause=cause, template=template)


def _rounded_up(now: datetime) -> datetime:
    """Stored times have whole seconds, and a pause must not come out short."""
    return (now + timedelta(microseconds=999_999)).replace(microsecond=0)


def _deaths(pod: Pod, now: datetime) -> int:
    earlier = pod.annotations.get(keys.EARLIER_FAILURES, "")
    young = now - (pod.metadata.creation_timestamp or now) < YOUNG
    return int(earlier[:9]) + 1 if young and earlier.isdecimal() else 1


def _died_by(pod: Pod, counted_at: datetime) -> bool:
    """Whether the pod is old enough to be the one that was counted then, or a sibling of it."""
    return (pod.metadata.creation_timestamp or counted_at) <= counted_at
