"""The names of a service's conditions, and what the stored ones say."""

from rayreconcile_api.meta import find_condition
from rayreconcile_api.v1 import RayService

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


def ready_reason(service: RayService) -> str:
    ready = find_condition(service.status.conditions, READY)
    return ready.reason if ready else ""
