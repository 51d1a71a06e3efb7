"""The cluster that is made for a job, and the Service that follows it from attempt to attempt."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Create, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import health
from rayreconcile.reconcile.cluster.children import exposure
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.inherited_options import pass_on_options
from rayreconcile.reconcile.cluster.kept_auth import keep_mode, mode_after_run, mode_note
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import recorded_streaks
from rayreconcile.reconcile.cluster.lifecycle.head_claim import no_further_head
from rayreconcile.reconcile.cluster.lifecycle.suspension import wants_suspension
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.status.holdup import holdup
from rayreconcile.reconcile.job import head
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.state import ENDED, Mode
from rayreconcile.reconcile.job.submitter.template import add_sidecar, origin_labels
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, held_by_finalizers, inheritable
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import options_among
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.meta import is_true
from rayreconcile_api.v1 import RayCluster, RayJob

USUAL_START = timedelta(minutes=2)
NO_DASHBOARD_PORT = "The head's Service has no port named dashboard"


def create_cluster(attempt: Attempt) -> list[Action]:
    return [Create(RayCluster.resource, cluster_manifest(attempt), subject="RayCluster")]


def cluster_manifest(attempt: Attempt) -> Json:
    """From the spec as it stands, which a queue may have edited on admission."""
    job, cluster_spec = attempt.job, attempt.spec.ray_cluster_spec
    assert cluster_spec
    labels = inheritable(job.labels) | origin_labels(job) | {keys.SUBMISSION_MODE: str(attempt.mode)}
    annotations = inheritable(job.annotations) | options_among(job.annotations)
    annotations |= mode_note(auth.kept_mode(job))
    if attempt.mode == Mode.SIDECAR:
        annotations[keys.NO_HEAD_RESTART] = "true"
    if attempt.mode == Mode.INTERACTIVE and job.spec.job_id:
        annotations[keys.JOB_ID_AT_CREATION] = job.spec.job_id
    metadata = child_metadata(job, job.status.ray_cluster_name, labels, annotations)
    manifest = child_manifest(RayCluster, metadata, spec=cluster_spec.to_wire())
    if attempt.mode == Mode.SIDECAR:
        planned = RayCluster.model_validate(manifest)
        if auth.auth_mode(planned, attempt.settings) == "token":
            # Stated, because the sidecar's variables name a Secret that must be made.
            manifest["spec"].setdefault("authOptions", {})["mode"] = "token"
        add_sidecar(manifest["spec"]["headGroupSpec"]["template"]["spec"], planned, attempt)
    return manifest


def keep_authentication(attempt: Attempt) -> list[Action]:
    cluster, settings = attempt.own_cluster, attempt.settings
    found = mode_after_run(attempt.job, cluster, attempt.pods, settings) if cluster else None
    return keep_mode(attempt.job, attempt.spec.ray_cluster_spec, found, settings)


def update_options(attempt: Attempt) -> list[Action]:
    """Nothing invalid is passed on. The cluster of a finished job holds up no node drain."""
    cluster, cluster_spec = attempt.own_cluster, attempt.spec.ray_cluster_spec
    if cluster and attempt.stage in ENDED:
        return pass_on_options(
            cluster, cluster.spec, cluster, without=(keys.DISRUPTION_BUDGET, keys.PROTECT_HEAD)
        )
    if cluster and cluster_spec and not (attempt.problem or attempt.selected_name):
        return pass_on_options(attempt.job, cluster_spec, cluster)
    return []


def predates_cluster(attempt: Attempt, job_id: str) -> bool:
    """Such an id, as one left from before a suspension, is no sign that the user has submitted anything."""
    return (
        attempt.own_cluster is not None
        and attempt.own_cluster.annotations.get(keys.JOB_ID_AT_CREATION) == job_id
    )


def head_is_pinned(attempt: Attempt) -> bool:
    return attempt.own_cluster is not None and no_further_head(attempt.own_cluster)


def obstacle(attempt: Attempt) -> str:
    """What holds the start of the job up, if that is more than an ordinary start."""
    if refusal := attempt.observed.refused_write():
        return refusal
    cluster = attempt.cluster
    if cluster is None and attempt.observed.cluster:
        return f"Waiting for {held_by_finalizers(attempt.observed.cluster)}"
    if cluster is None:
        return f"RayCluster {attempt.selected_name} does not exist" if attempt.selected_name else ""
    if wants_suspension(cluster):
        return f"RayCluster {cluster.name} is suspended"
    if cluster.status.state == "ready":
        return head.unreadiness(attempt) or ("" if attempt.endpoint else NO_DASHBOARD_PORT)
    slow = (pod.name for pod, since in _starting(attempt) if attempt.now >= since + USUAL_START)
    name = min(slow, default="")
    return holdup(cluster, attempt.pods.live) or (
        name and f"Pod {name} has not started. If that lasts, kubectl describe pod {name} says why"
    )


def watch_the_start(attempt: Attempt) -> list[Action]:
    """A pod that waits for a volume or a Secret shows no cause, and does not change."""
    return attempt.wake_at(*sorted(since + USUAL_START for _, since in _starting(attempt)))[:1]


def _starting(attempt: Attempt) -> Iterator[tuple[Pod, datetime]]:
    pending = (pod for pod in attempt.pods.live if pod.status.phase == "Pending")
    return ((pod, since) for pod in pending if (since := pod.metadata.creation_timestamp))


def lost_its_owner(attempt: Attempt) -> bool:
    """Whether the attempt's cluster was stored without it, as by a webhook or a restore."""
    cluster = attempt.cluster
    if cluster is None or attempt.selected_name or cluster.metadata.owner_references:
        return False
    return origin_labels(attempt.job).items() <= cluster.labels.items()


def may_yet_be_ready(attempt: Attempt) -> bool:
    """Whether a sidecar's cluster is still starting, with nothing in its way."""
    cluster, head_pod = attempt.own_cluster, attempt.head
    if attempt.mode != Mode.SIDECAR or cluster is None or head_pod is None or cluster.status.state == "ready":
        return False
    workers = (pod for pod in attempt.pods.live if pod is not head_pod)
    refused = cluster.status.reason or is_true(cluster.status.conditions, "ReplicaFailure")
    return not (
        health.is_dead(head_pod) or refused or recorded_streaks(cluster) or any(map(health.obstacle, workers))
    )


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
