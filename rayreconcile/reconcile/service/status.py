"""A service's conditions, their sum for kstatus, and the write of its status if that has changed."""

from collections.abc import Iterable
from datetime import datetime

from rayreconcile.actions import Action, WriteStatus
from rayreconcile.reconcile.cluster.status.rollout import UP_TO_DATE
from rayreconcile.reconcile.conditions import merge_conditions
from rayreconcile.reconcile.kstatus import READY as READY
from rayreconcile.reconcile.kstatus import (
    RECONCILING,
    STALLED,
    Health,
    Verdict,
    stalled_by,
    suspended,
    with_health,
)
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.meta import Condition, find_condition, is_true
from rayreconcile_api.v1 import RayService, RayServiceStatus, ServiceClusterStatus

UPGRADING = "UpgradeInProgress"
ROLLING_BACK = "RollbackInProgress"
SUSPENDING = "Suspending"
SUSPENDED = "Suspended"
CONFIG_APPLIED = "ServeConfigApplied"
SPEC_APPLIED = "SpecApplied"

INITIALIZING = "Initializing"
TIMED_OUT = "InitializingTimeout"
VALIDATION_FAILED = "ValidationFailed"
INVALID_CONFIG = "InvalidServeConfig"
REJECTED_CONFIG = "ServeConfigRejected"
DEPLOY_FAILED = "DeployFailed"
UPGRADES_DISABLED = "UpgradesDisabled"
CLUSTER_DIFFERS = "ClusterDiffers"

_PASSING = (ROLLING_BACK, CONFIG_APPLIED, SPEC_APPLIED, UP_TO_DATE)
_STALLS = (VALIDATION_FAILED, TIMED_OUT, INVALID_CONFIG, REJECTED_CONFIG, DEPLOY_FAILED)
# These last for as long as the user wants, like the outdated pods of a cluster.
_BY_CHOICE = (UPGRADES_DISABLED, CLUSTER_DIFFERS)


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
    merged = summed_up(service, RayServiceStatus.model_validate((fields or {}) | {"conditions": merged}), now)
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


def summed_up(service: RayService, status: RayServiceStatus, now: datetime) -> tuple[Condition, ...]:
    """Its conditions with those of kstatus. `Ready` goes on saying whether pods take requests."""
    health, generation = _health(service, status), service.metadata.generation
    return with_health(status.conditions, health, now, own_ready=True, generation=generation)


def _health(service: RayService, status: RayServiceStatus) -> Health:
    """The first finding counts."""
    holding = {each.type: each for each in status.conditions if each.status == "True"}
    if SUSPENDING in holding:
        return Health.citing(Verdict.RECONCILING, holding[SUSPENDING])
    wanted = (name for name in (READY, CONFIG_APPLIED, SPEC_APPLIED) if name not in holding)
    unmet = [each for name in wanted if (each := find_condition(status.conditions, name))]
    if cause := next((each for each in unmet if each.reason in _STALLS), None):
        return Health.citing(Verdict.STALLED, cause)
    if SUSPENDED in holding:
        return Health.citing(Verdict.SUSPENDED, holding[SUSPENDED])
    active, pending = status.active_service_status, status.pending_service_status
    if service.spec.ray_cluster_config.suspend:
        states = {each.ray_cluster_status.state for each in (active, pending) if each.ray_cluster_name}
        if states == {"suspended"} and READY not in holding:
            return suspended(service, "RayClusterSuspended")
        return Health(Verdict.RECONCILING, "RayClusterSuspending", "Its clusters are not yet suspended")
    goal = pending if pending.ray_cluster_name and ROLLING_BACK not in holding else active
    if stall := stalled_by(goal.ray_cluster_status):
        return stall
    if move := holding.get(ROLLING_BACK) or holding.get(UPGRADING):
        return Health(Verdict.RECONCILING, move.type, move.message)
    if cause := next((each for each in unmet if each.reason not in _BY_CHOICE), None):
        return Health.citing(Verdict.RECONCILING, cause)
    return _of_applications(active)


def _of_applications(cluster: ServiceClusterStatus) -> Health:
    for name, each in sorted(cluster.application_statuses.items()):
        if each.status != "RUNNING":
            return Health(Verdict.RECONCILING, "ApplicationNotRunning", f"{name} is {each.status}")
    return Health(Verdict.READY, "Serving")


def _milestones(status: RayServiceStatus) -> object:
    """What Kueue, or our own next step, waits for."""
    blocks = (status.active_service_status, status.pending_service_status)
    return (
        [(each.ray_cluster_name, each.target_capacity, each.traffic_routed_percent) for each in blocks],
        {
            each.type: each.status
            for each in status.conditions
            if each.type not in (CONFIG_APPLIED, SPEC_APPLIED, RECONCILING, STALLED)
        },
        next((each.reason for each in status.conditions if each.type == READY), ""),
        status.observed_generation,
    )


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}


def ready_reason(service: RayService) -> str:
    ready = find_condition(service.status.conditions, READY)
    return ready.reason if ready else ""
