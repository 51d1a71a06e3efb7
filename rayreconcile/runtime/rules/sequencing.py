"""The executor's rules, without I/O: what runs together, and what a failure stops."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from rayreconcile.actions import Create, Delete, Effect, Failure, Patch, WriteStatus
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Ref

LARGEST_BATCH = 16
"""More would not make a busy API server faster, and every other object's requests would wait behind them."""


@dataclass(frozen=True)
class Applied:
    resource_version: str = ""
    """The version that the write left, if it was to an object."""


Outcome = Applied | Failure | Literal["stale"]
"""Stale means that the observation was out of date. Nothing is wrong: observe and decide again."""


class Sequence:
    """Iterate for the batches to run, and `record` each outcome before taking the next batch."""

    def __init__(self, effects: Iterable[Effect]) -> None:
        self.applied: list[Effect] = []
        self.failures: list[Failure] = []
        self.stale = False
        self._effects = effects
        self._stopped_lanes: set[str] = set()
        self._successors: dict[tuple[Ref, str], str] = {}

    def __iter__(self) -> Iterator[list[Effect]]:
        for run in _runs(self._effects):
            # A slow start: a refusal such as an exhausted quota costs one request, not hundreds.
            start, size = 0, 1
            while start < len(run) and not self._stopped(run[0]):
                yield [self._current(effect) for effect in run[start : start + size]]
                start, size = start + size, min(2 * size, LARGEST_BATCH)

    def record(self, effect: Effect, outcome: Outcome) -> None:
        if isinstance(outcome, Applied):
            self.applied.append(effect)
            if isinstance(effect, Patch | WriteStatus) and effect.resource_version:
                self._successors[effect.target, effect.resource_version] = outcome.resource_version
            return
        self._stopped_lanes.add(effect.lane)
        if isinstance(outcome, Failure):
            self.failures.append(outcome)
        else:
            self.stale = True

    @property
    def succeeded(self) -> bool:
        return not self._stopped_lanes

    def _stopped(self, effect: Effect) -> bool:
        return not isinstance(effect, WriteStatus) and not self._stopped_lanes.isdisjoint(("", effect.lane))

    def _current(self, effect: Effect) -> Effect:
        """Our own guarded writes do not outdate the observation, so later guards move along with them."""
        if not isinstance(effect, Patch | WriteStatus | Delete):
            return effect
        version = effect.resource_version
        while (successor := self._successors.get((effect.target, version), version)) != version:
            version = successor
        return replace(effect, resource_version=version)


def _runs(effects: Iterable[Effect]) -> Iterator[list[Effect]]:
    """Neighbouring creates of pods in one lane form a run, and so do deletes. All else stands alone."""

    def batch_key(numbered: tuple[int, Effect]) -> object:
        position, effect = numbered
        if isinstance(effect, Create | Delete) and effect.target.resource == Pod.resource:
            return type(effect), effect.lane
        return position

    return ([effect for _, effect in run] for _, run in groupby(enumerate(effects), batch_key))
