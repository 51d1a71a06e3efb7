"""What `rayreconcile detach` does to each object once the operator is gone.

It works on stored JSON, so that a resource which the operator could not decode is freed too.
"""

from collections.abc import Iterator

from rayreconcile.actions import Delete, Patch, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import kstatus
from rayreconcile.reconcile.cluster.children.disruption_budgets import mark_head
from rayreconcile.reconcile.cluster.lifecycle.evictions import EVICTIONS_LIMITED
from rayreconcile.reconcile.cluster.lifecycle.expiry import EXPIRING
from rayreconcile.reconcile.cluster.lifecycle.sleep import IDLE_FINALIZER, expiry_note
from rayreconcile.reconcile.cluster.pod.fault_tolerance import CLEANUP_FINALIZER
from rayreconcile.reconcile.job.stages.deletion import FINALIZER as JOB_FINALIZER
from rayreconcile.reconcile.service.clusters.retirement import FINALIZER as SERVICE_FINALIZER
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, ObjectMeta, Ref
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

Step = tuple[str, Delete | Patch | WriteStatus]
"""A write, after the words that tell of it."""

SELECTORS = {
    RayService.resource: "",
    RayCronJob.resource: "",
    RayJob.resource: "",
    RayCluster.resource: "",
    PodDisruptionBudget.resource: f"{keys.CREATED_BY}={keys.APP_LABELS[keys.CREATED_BY]},{keys.CLUSTER}",
    Pod.resource: f"{keys.NODE_TYPE}=head",
}
"""The objects to look at."""

_SUSPEND = '{"spec":{"suspend":true}}'
_FINALIZERS = (JOB_FINALIZER, SERVICE_FINALIZER, CLEANUP_FINALIZER, IDLE_FINALIZER)
# Neither release 0.1 nor KubeRay updates these, so Flux, Helm and Argo CD would read a stale verdict.
_CONDITIONS = {kstatus.RECONCILING, kstatus.STALLED, EVICTIONS_LIMITED, EXPIRING}


def steps(resource: Resource, stored: Json) -> Iterator[Step]:
    metadata = Object.model_validate(stored).metadata
    target = Ref(resource, metadata.namespace, metadata.name, metadata.uid)
    if resource == PodDisruptionBudget.resource:
        if not metadata.deletion_timestamp:
            yield "delete", Delete(target)
    elif resource == Pod.resource:
        for patch in mark_head(Pod.model_validate(stored), protected=False):
            yield "let node autoscalers evict it", patch
    else:
        yield from _release(target, metadata, stored.get("status", {}))


def _release(target: Ref, metadata: ObjectMeta, status: Json) -> Iterator[Step]:
    """Both writes are guarded by the version, so the second conflicts and waits for the next look."""
    version = metadata.resource_version
    if ours := [each for each in metadata.finalizers if each in _FINALIZERS]:
        changes = {"metadata": {"finalizers": [each for each in metadata.finalizers if each not in ours]}}
        yield f"remove the finalizer {', '.join(ours)}", Patch(target, changes, resource_version=version)
    # A service's `Ready` is KubeRay's own.
    unkept = _CONDITIONS if target.resource == RayService.resource else _CONDITIONS | {kstatus.READY}
    conditions = status.get("conditions") or []
    if stale := [each["type"] for each in conditions if each["type"] in unkept]:
        rest = status | {"conditions": [each for each in conditions if each["type"] not in stale]}
        yield f"remove the conditions {', '.join(stale)}", WriteStatus(target, rest, resource_version=version)


def warnings(stored: Json) -> Iterator[str]:
    """What becomes of a RayCluster without this operator. Its spec need not be valid."""
    cluster, spec = Object.model_validate(stored), stored.get("spec", {})
    if CLEANUP_FINALIZER in cluster.metadata.finalizers:
        yield "Its keys will stay in Redis if it is deleted while no operator runs."
    templates = (group.get("template") or {} for group in spec.get("workerGroupSpecs") or ())
    annotated = (key for each in templates for key in (each.get("metadata") or {}).get("annotations") or ())
    if any(key.startswith(keys.POLICY_PREFIX) for key in annotated):
        yield (
            f"Release 0.1 would take the {keys.POLICY_PREFIX} annotations on its templates for an edit, "
            "and may replace its pods. Before you roll back, remove them from it and from its owner."
        )
    expired = expiry_note(cluster).asleep
    if not (expired or spec.get("idleSuspend")):
        return
    if keys.KUEUE_QUEUE in cluster.labels and spec.get("suspend"):
        yield "It is asleep, and stays so until you set spec.active to true on its Kueue Workload."
    elif not spec.get("suspend"):
        successors = "KubeRay v1.7.0" if spec.get("idleSuspend") else "KubeRay"
        yield (
            f"It is asleep, and will wake under release 0.1 or {successors}. To prevent that: "
            f"kubectl patch raycluster {cluster.name} -n {cluster.namespace} --type=merge -p '{_SUSPEND}'"
        )
