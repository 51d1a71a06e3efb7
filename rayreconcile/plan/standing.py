"""Where a rehearsal leaves a resource, if that is short of its spec."""

from collections.abc import Iterator

from rayreconcile.plan.rehearsal import Rehearsal
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.service.conditions import SPEC_APPLIED
from rayreconcile_api.meta import find_condition
from rayreconcile_api.v1 import RayJob, RayService
from rayreconcile_api.v1.common import RayObject


def standing(rehearsal: Rehearsal, resource: RayObject) -> Iterator[str]:
    current = rehearsal.current(resource)
    manager = current.to_wire().get("spec", {}).get("managedBy") if current else None
    if skip_if_managed_elsewhere(manager):
        yield f"{manager} manages it, so this operator leaves it alone"
        return
    if isinstance(current, RayService):
        applied = find_condition(current.status.conditions, SPEC_APPLIED)
        if applied and applied.status == "False" and applied.reason != "AwaitingCluster":
            yield applied.message
    if isinstance(current, RayJob) and current.status.job_deployment_status == "Waiting":
        yield "It waits for you to submit a job, and to set spec.jobId"
    for cluster in rehearsal.clusters():
        fresh = find_condition(cluster.status.conditions, "PodsUpToDate")
        if fresh and fresh.status == "False":
            yield fresh.message
        if cluster.status.reason.startswith("Waiting"):
            yield cluster.status.reason
