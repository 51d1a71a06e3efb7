"""The cluster that is made for a job, and the Service that follows it from attempt to attempt."""

from rayreconcile.actions import Action, Create, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import members
from rayreconcile.reconcile.cluster.children import exposure
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import recorded_streaks
from rayreconcile.reconcile.cluster.lifecycle.head_claim import no_further_head
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import Mode
from rayreconcile.reconcile.job.submitter.template import add_sidecar, origin_labels
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, inheritable
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.v1 import RayCluster, RayJob

NO_DASHBOARD_PORT = "The head's Service has no port named dashboard"


def create_cluster(attempt: Attempt) -> list[Action]:
    return [Create(RayCluster.resource, cluster_manifest(attempt), subject="RayCluster")]


def cluster_manifest(attempt: Attempt) -> Json:
    """From the spec as it stands, which a queue may have edited on admission."""
    job, cluster_spec = attempt.job, attempt.spec.ray_cluster_spec
    assert cluster_spec
    labels = inheritable(job.labels) | origin_labels(job) | {keys.SUBMISSION_MODE: str(attempt.mode)}
    annotations = inheritable(job.annotations)
    if attempt.mode == Mode.SIDECAR:
        annotations[keys.NO_HEAD_RESTART] = "true"
    if attempt.mode == Mode.INTERACTIVE and job.spec.job_id:
        annotations[keys.JOB_ID_AT_CREATION] = job.spec.job_id
    metadata = child_metadata(job, job.status.ray_cluster_name, labels, annotations)
    manifest = child_manifest(RayCluster, metadata, spec=cluster_spec.to_wire())
    if attempt.mode == Mode.SIDECAR:
        planned = RayCluster.model_validate(manifest)
        if auth.auth_mode(planned, attempt.settings) == "token":
            # Stated, or the sidecar's variables would look like authentication that the user manages.
            manifest["spec"].setdefault("authOptions", {})["mode"] = "token"
        add_sidecar(manifest["spec"]["headGroupSpec"]["template"]["spec"], planned, attempt)
    return manifest


def predates_cluster(attempt: Attempt, job_id: str) -> bool:
    """Such an id, as one left from before a suspension, is no sign that the user has submitted anything."""
    return (
        attempt.own_cluster is not None
        and attempt.own_cluster.annotations.get(keys.JOB_ID_AT_CREATION) == job_id
    )


def head_is_pinned(attempt: Attempt) -> bool:
    return attempt.own_cluster is not None and no_further_head(attempt.own_cluster)


def loss(attempt: Attempt) -> str:
    """What is gone, with the cause if the head died."""
    if attempt.cluster is None:
        return f"The cluster {attempt.status.ray_cluster_name} is gone"
    streak = recorded_streaks(attempt.cluster).get(names.HEAD_GROUP)
    return "The head pod is gone" + (f" (last failure: {streak.cause})" if streak else "")


def obstacle(attempt: Attempt) -> str:
    """What holds the start of the job up, if that is more than an ordinary start."""
    for failure in attempt.observed.failures:
        if isinstance(failure.action, Create):
            return f"Cannot create {failure.action.resource.kind}: {failure.message}"
    cluster = attempt.cluster
    if cluster is None:
        return f"RayCluster {attempt.selected_name} does not exist" if attempt.selected_name else ""
    if cluster.status.state == "ready":
        if attempt.head is None or not attempt.head.ready:
            return "The head pod is not ready"
        return "" if attempt.endpoint else NO_DASHBOARD_PORT
    for group, streak in recorded_streaks(cluster).items():
        return f"Pods of {group} are failing: {streak.cause}"
    for pod in sorted(attempt.observed.pods, key=lambda pod: pod.name):
        if not pod.terminating and (found := members.obstacle(pod)):
            return f"Pod {pod.name} is held up ({found[0]}): {found[1]}"
    refused = (each.message for each in cluster.status.conditions if each.type == "ReplicaFailure")
    return cluster.status.reason or next(refused, "")


def service_name(job: RayJob) -> str:
    return f"{job.name}-head-svc"


def ensure_service(attempt: Attempt) -> list[Action]:
    job, cluster, existing = attempt.job, attempt.own_cluster, attempt.observed.service
    if cluster is None:
        return []
    if existing and not job.owns(existing):
        return []
    like = exposure.without_addresses(head_service(cluster, attempt.settings, attempt.head))
    spec, lane = like["spec"], Lane.of_object(service_name(job))
    if existing and existing.spec.selector.get(keys.CLUSTER) == cluster.name:
        return exposure.confine(existing, like)
    if existing:
        changes = [{"op": "add", "path": f"/spec/{key}", "value": spec[key]} for key in ("selector", "ports")]
        return [Patch(existing.ref, changes, subject="Service", lane=lane)]
    labels = origin_labels(job) | {
        keys.NODE_TYPE: "head",
        keys.IDENTIFIER: names.identifier(job.name, "head"),
    }
    metadata = child_metadata(job, service_name(job), labels, like["metadata"].get("annotations"))
    manifest = child_manifest(Service, metadata, spec=spec)
    return [Create(Service.resource, manifest, subject="Service", lane=lane)]
