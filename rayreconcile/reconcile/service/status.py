"""The names of a service's conditions, and the write of its status if that differs from the stored one."""

from collections.abc import Iterable
from datetime import datetime

from rayreconcile.actions import Action, WriteStatus
from rayreconcile.reconcile.conditions import merge_conditions
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.meta import Condition, find_condition, is_true
from rayreconcile_api.v1 import RayService, RayServiceStatus

READY = "Ready"
UPGRADING = "UpgradeInProgress"
ROLLING_BACK = "RollbackInProgress"
SUSPENDING = "Suspending"
SUSPENDED = "Suspended"
CONFIG_APPLIED = "ServeConfigApplied"
SPEC_APPLIED = "SpecApplied"

INITIALIZING = "Initializing"
TIMED_OUT = "InitializingTimeout"
VALIDATION_FAILED = "ValidationFailed"
_PASSING = (ROLLING_BACK, CONFIG_APPLIED, SPEC_APPLIED)


def write_status(
    service: RayService, conditions: Iterable[Condition], now: datetime, fields: Json | None = None
) -> list[Action]:
    """Without `fields`, the service has no clusters and no endpoints."""
    generation = service.metadata.generation
    current = [each.model_copy(update={"observed_generation": generation}) for each in conditions]
    # The initializing timeout runs from the transition time, which a change of reason alone would keep.
    starting = {each.type for each in current if each.reason == INITIALIZING}
    stored = (
        each for each in service.status.conditions if each.type not in starting or each.reason == INITIALIZING
    )
    merged = merge_conditions(stored, current, now, drop=_PASSING)
    status = (fields or {}) | {
        "conditions": [each.to_wire() for each in merged],
        "serviceStatus": "Running" if is_true(merged, READY) else "",
        "observedGeneration": generation,
    }
    status = _present(status)
    if status == _present(service.status.to_wire() | {"lastUpdateTime": None}):
        return []
    routine = _milestones(RayServiceStatus.model_validate(status)) == _milestones(service.status)
    status["lastUpdateTime"] = timestamp(now)
    version = service.metadata.resource_version
    return [WriteStatus(service.ref, status, resource_version=version, routine=routine)]


def _milestones(status: RayServiceStatus) -> object:
    """What Kueue, or our own next step, waits for."""
    blocks = (status.active_service_status, status.pending_service_status)
    return (
        [(each.ray_cluster_name, each.target_capacity, each.traffic_routed_percent) for each in blocks],
        {
            each.type: each.status
            for each in status.conditions
            if each.type not in (CONFIG_APPLIED, SPEC_APPLIED)
        },
        next((each.reason for each in status.conditions if each.type == READY), ""),
        status.observed_generation,
    )


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}


def ready_reason(service: RayService) -> str:
    ready = find_condition(service.status.conditions, READY)
    return ready.reason if ready else ""
