"""Gives up on a service that does not come up in the time that its annotation allows."""

from datetime import datetime

from rayreconcile.actions import RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.conditions import condition
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters.retirement import retire
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.service.status import (
    INITIALIZING,
    READY,
    TIMED_OUT,
    UPGRADING,
    ready_reason,
    write_status,
)
from rayreconcile_api.meta import find_condition
from rayreconcile_api.v1 import RayService


def deadline(service: RayService) -> datetime | None:
    ready, allowed = find_condition(service.status.conditions, READY), spec.initializing_timeout(service)
    if allowed is None or ready is None or ready.reason != INITIALIZING or not ready.last_transition_time:
        return None
    return ready.last_transition_time + allowed


def give_up(service: RayService, observed: ServiceState, waiting: str) -> Phases:
    allowed = service.annotations[keys.INITIALIZING_TIMEOUT]
    # KubeRay's words, which clients look for.
    message = f"RayService failed to become ready within the configured timeout of {allowed}"
    message += f": {waiting}" if waiting else ""
    conditions = [condition(READY, False, TIMED_OUT, message), condition(UPGRADING, False, TIMED_OUT)]
    event = RecordEvent("Warning", "RayServiceInitializingTimeout", message)
    return Phases(status=[event, *write_status(service, conditions, observed.now)])


def timed_out(service: RayService) -> bool:
    return ready_reason(service) == TIMED_OUT


def stay_down(service: RayService, observed: ServiceState) -> Phases:
    """Only suspending the service, or creating it anew, starts it again."""
    kept = [each for each in service.status.conditions if each.type in (READY, UPGRADING)]
    return Phases(
        status=write_status(service, kept, observed.now), retire=retire(service, observed, roles=())
    )
