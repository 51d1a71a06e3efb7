"""The conditions `Ready`, `Reconciling` and `Stalled`, from which kstatus tells Flux and Helm how things are.

kstatus takes an object to have failed if `Stalled` is true, and to be in progress if `Reconciling` is true
or `Ready` is false. So what is suspended on purpose has no `Ready` at all.

Each kind derives its `Health` from what its status says already, so these conditions cost no write.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.conditions import condition, merge_conditions
from rayreconcile.reconcile.observation import Observation
from rayreconcile_api.meta import Condition, Object, find_condition
from rayreconcile_api.v1 import RayClusterStatus

READY = "Ready"
RECONCILING = "Reconciling"
STALLED = "Stalled"

# Another condition or field has the whole text.
_MESSAGE_CHARACTERS = 1000


class Verdict(Enum):
    READY = auto()
    """The object is what its spec asks for."""
    RECONCILING = auto()
    """It is not, and may get there without help."""
    STALLED = auto()
    """It will not get there until somebody acts."""
    SUSPENDED = auto()
    """It has been stopped on purpose."""


@dataclass(frozen=True)
class Health:
    verdict: Verdict
    reason: str
    message: str = ""

    @classmethod
    def citing(cls, verdict: Verdict, cause: Condition) -> "Health":
        return cls(verdict, cause.reason, cause.message)


def suspended(subject: Object, reason: str) -> Health:
    """For a true `suspend` of the kind that Kueue sets. What waits in a queue is still meant to run."""
    if queue := subject.labels.get(keys.KUEUE_QUEUE):
        return Health(Verdict.RECONCILING, "Queued", f"Waiting for Kueue to admit it from the queue {queue}")
    return Health(Verdict.SUSPENDED, reason)


def stalled_by(cluster: RayClusterStatus) -> Health | None:
    """For the job or service that waits for this cluster."""
    stall = find_condition(cluster.conditions, STALLED)
    return Health.citing(Verdict.STALLED, stall) if stall and stall.status == "True" else None


def refused(observed: Observation, reason: str, message: str) -> Health:
    """For a write that failed. A quota may be raised, but a malformed request never succeeds."""
    hopeless = observed.failures and all(each.permanent for each in observed.failures)
    return Health(Verdict.STALLED if hopeless else Verdict.RECONCILING, reason, message)


def with_health(
    conditions: Iterable[Condition],
    health: Health,
    now: datetime,
    *,
    own_ready: bool = False,
    generation: int | None = None,
) -> tuple[Condition, ...]:
    """Merges the three into an object's other conditions. With `own_ready`, those hold its `Ready`."""
    verdict, message = health.verdict, health.message[:_MESSAGE_CHARACTERS]
    current = [
        condition(name, verdict is meaning, health.reason, message if verdict is meaning else "")
        for name, meaning in ((RECONCILING, Verdict.RECONCILING), (STALLED, Verdict.STALLED))
    ]
    if verdict is not Verdict.SUSPENDED and not own_ready:
        current.insert(0, condition(READY, verdict is Verdict.READY, health.reason, message))
    if generation is not None:
        current = [each.model_copy(update={"observed_generation": generation}) for each in current]
    return merge_conditions(conditions, current, now, drop=[READY] if verdict is Verdict.SUSPENDED else [])
