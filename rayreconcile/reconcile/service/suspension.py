"""`spec.suspend`, which once recorded runs to its end, so that no service resumes with half its parts."""

from rayreconcile.actions import Delete
from rayreconcile.reconcile.cluster.health import still_awaited, warn_of_overdue
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.ownership import held_by_finalizers
from rayreconcile.reconcile.phases import Lane, Phases
from rayreconcile.reconcile.problems import Problem
from rayreconcile.reconcile.service.clusters.retirement import delete_clusters, own_clusters
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.status import (
    INITIALIZING,
    READY,
    ROLLING_BACK,
    SUSPENDED,
    SUSPENDING,
    UPGRADING,
    VALIDATION_FAILED,
    write_status,
)
from rayreconcile.reconcile.service.traffic import gateway
from rayreconcile.reconcile.service.traffic.services import stable_services
from rayreconcile_api.meta import Condition, is_true
from rayreconcile_api.v1 import RayService

_REASON = "the service is suspended"


def concerns(service: RayService) -> bool:
    conditions = service.status.conditions
    return service.spec.suspend or is_true(conditions, SUSPENDING) or is_true(conditions, SUSPENDED)


def suspend_or_resume(service: RayService, observed: ServiceState, problem: Problem | None = None) -> Phases:
    """An invalid spec does not hold up a suspension. It is reported once that is complete."""
    stored, now = service.status.conditions, observed.now
    if is_true(stored, SUSPENDING):
        return _vacate(service, observed, problem)
    if not is_true(stored, SUSPENDED):
        requested = condition(SUSPENDING, True, "SuspendRequested")
        return Phases(status=write_status(service, [requested, *_halted("SuspendInProgress")], now))
    if service.spec.suspend:
        return Phases(status=write_status(service, _complete(problem), now))
    anew = [condition(each, False, INITIALIZING) for each in (READY, UPGRADING)]
    return Phases(
        status=write_status(service, [condition(SUSPENDED, False, "RayServiceResumed"), *anew], now)
    )


def _vacate(service: RayService, observed: ServiceState, problem: Problem | None) -> Phases:
    clusters, services = own_clusters(service, observed), stable_services(service, observed)
    routing = [each for each in (observed.gateway, observed.route) if each and service.owns(each)]
    awaited, remaining = still_awaited(observed.leftover_pods, observed.now), [*clusters, *services, *routing]
    if awaited is None and not remaining:
        overdue = warn_of_overdue(observed.leftover_pods, observed.now)
        return Phases(status=write_status(service, _complete(problem), observed.now), remarks=overdue)
    held = next((held_by_finalizers(each) for each in remaining if each.terminating), "")
    waiting = (
        observed.refused_write() or f"Waiting for {held or 'its pods to end, or their deletion deadline'}"
    )
    under_way = [condition(SUSPENDING, True, "SuspendInProgress", waiting), *_halted("SuspendInProgress")]
    live = (each for each in services if not each.terminating)
    deletes = [
        *gateway.dismantle(service, observed, _REASON),
        *(
            Delete(each.ref, subject="Service", reason=_REASON, lane=Lane.of_object(each.name))
            for each in live
        ),
        *delete_clusters(clusters, _REASON),
    ]
    return Phases(
        status=write_status(service, under_way, observed.now), retire=deletes, remarks=awaited or ()
    )


def _complete(problem: Problem | None) -> list[Condition]:
    reason = "SuspendComplete"
    ready, *others = _halted(reason)
    if problem:
        ready = condition(READY, False, VALIDATION_FAILED, problem.message)
    return [condition(SUSPENDED, True, reason), condition(SUSPENDING, False, reason), ready, *others]


def _halted(reason: str) -> list[Condition]:
    return [condition(each, False, reason) for each in (READY, UPGRADING, ROLLING_BACK)]
