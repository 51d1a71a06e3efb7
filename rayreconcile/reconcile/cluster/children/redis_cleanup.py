"""Erases a deleted cluster's data from Redis, and never keeps the cluster from going for long."""

from datetime import datetime, timedelta

from rayreconcile.actions import Action, Create, RecordEvent, WakeAt, WriteStatus
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.children.exclusive_storage import may_write, other_user
from rayreconcile.reconcile.cluster.health import cause_of_death, obstacle
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.members import members
from rayreconcile.reconcile.cluster.pod.fault_tolerance import CLEANUP_FINALIZER as FINALIZER
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend, cleanup_seconds
from rayreconcile.reconcile.cluster.pod.manifests import head_template
from rayreconcile.reconcile.cluster.pod.sizes import job_size
from rayreconcile.reconcile.cluster.pod.tls import without_waiter
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.containers import append, fixed_size, literals, python, shell
from rayreconcile.reconcile.ownership import (
    add_finalizer,
    child_manifest,
    child_metadata,
    inheritable,
    remove_finalizer,
)
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.kubernetes import Job, Pod
from rayreconcile_api.v1 import RayCluster

NODE_TYPE = "redis-cleanup"
DEFAULT_SECONDS = 300
SIZE = fixed_size(cpu="200m", memory="256Mi")

_SCRIPT = """\
import os, sys
from urllib.parse import urlparse
from ray._private.gcs_utils import cleanup_redis_storage

address = os.environ.get("RAY_REDIS_ADDRESS", "").split(",")[0]
url = urlparse(address if "://" in address else "redis://" + address)
# Older releases of Ray take no user name.
login = {"username": os.environ["REDIS_USERNAME"]} if "REDIS_USERNAME" in os.environ else {}
namespace = os.environ.get("RAY_external_storage_namespace")
if not cleanup_redis_storage(
    host=url.hostname,
    port=url.port or 6379,
    password=os.environ.get("REDIS_PASSWORD", url.password or ""),
    use_ssl=url.scheme == "rediss",
    storage_namespace=namespace,
    **login,
):
    sys.exit(f"Could not erase the storage namespace {namespace}. Delete its keys from Redis by hand.")
"""


def job_name(cluster: RayCluster) -> str:
    return names.short_label(f"{cluster.name}-redis-cleanup")


def protect(cluster: RayCluster, settings: Settings) -> list[Action]:
    return add_finalizer(cluster, FINALIZER) if _wanted(cluster, settings) else []


def finalize(cluster: RayCluster, observed: ClusterState, settings: Settings) -> list[Action]:
    if FINALIZER not in cluster.metadata.finalizers:
        return []
    if not _wanted(cluster, settings) or not ray_container(cluster.spec.head_group_spec).name:
        return remove_finalizer(cluster, FINALIZER)
    # A head would write its state back.
    head = next(filter(may_write, observed.pods), None)
    # Not before the head is gone: two clusters that are deleted together would leave it to each other.
    if head is None and (user := other_user(cluster, observed)):
        message = f"The keys stay in Redis, because {user} uses the same storage namespace"
        kept = RecordEvent("Normal", "RedisCleanupSkipped", message, "Cleanup")
        return [kept, *remove_finalizer(cluster, FINALIZER)]
    if (job := observed.cleanup_job) and cluster.owns(job):
        return _await_job(cluster, job, observed)
    return _start_job(cluster, head, observed, settings)


def _start_job(
    cluster: RayCluster, head: Pod | None, observed: ClusterState, settings: Settings
) -> list[Action]:
    refusal = next((each for each in observed.failures if isinstance(each.action, Create)), None)
    if refusal and refusal.permanent:
        return _give_up(cluster, "FailedToCreateRedisCleanupJob", f"the Job was refused: {refusal.message}")
    # Until the garbage collector is done it would delete or disown the Job, and the pods are its business.
    collecting = not {"foregroundDeletion", "orphan"}.isdisjoint(cluster.metadata.finalizers)
    hindrance = ""
    if head:
        hindrance = f"the head pod {head.name} has not ended"
    elif collecting:
        hindrance = "the garbage collector has not finished with the cluster's objects"
    elif observed.cleanup_job:
        hindrance = f"the name of the Job {observed.cleanup_job.name} is taken"
    cause = hindrance or (f"the Job was refused: {refusal.message}" if refusal else "the Job is being made")

    deadline = (cluster.metadata.deletion_timestamp or observed.now) + _patience(cluster)
    if observed.now >= deadline:
        return _give_up(cluster, "ForceDeletedStuckCluster", f"the clean-up could not begin in time: {cause}")
    create = Create(
        Job.resource, cleanup_job(cluster, settings, observed.trial_refusal), subject="RedisCleanupJob"
    )
    work = Phases(
        retire=[] if collecting else retire(members(cluster, observed.pods).live, Reason.CLUSTER_DELETED),
        create=[] if hindrance else [create],
    )
    return (_wait(cluster, cause, deadline) + work).in_order()


def cleanup_job(cluster: RayCluster, settings: Settings, trial_refusal: str = "") -> Json:
    head = head_template(cluster, settings)
    watched = {keys.CREATED_BY: keys.APP_LABELS[keys.CREATED_BY]}
    labels = head["metadata"]["labels"] | watched | {keys.NODE_TYPE: NODE_TYPE}
    annotations = head["metadata"]["annotations"]
    ray = {key: value for key, value in head["spec"]["containers"][0].items() if not key.endswith("Probe")}
    ray |= {
        "command": shell(settings),
        "args": [python(_SCRIPT)],
        "resources": job_size(SIZE, trial_refusal),
    }
    retries = literals(RAY_redis_db_connect_retries="120", RAY_redis_db_connect_wait_milliseconds="500")
    append(ray, "env", retries)
    template = {
        "metadata": {"labels": labels, "annotations": annotations},
        "spec": without_waiter(head["spec"]) | {"containers": [ray], "restartPolicy": "Never"},
    }
    evicted = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}
    spec = {
        "backoffLimit": 0,
        "podFailurePolicy": {"rules": [evicted]},
        "activeDeadlineSeconds": max(DEFAULT_SECONDS, int(_patience(cluster).total_seconds())),
        "template": template,
    }
    metadata = child_metadata(cluster, job_name(cluster), inheritable(labels), inheritable(annotations))
    return child_manifest(Job, metadata, spec=spec)


def _await_job(cluster: RayCluster, job: Job, observed: ClusterState) -> list[Action]:
    """The container decides, because a pod with a mesh's proxy in it never ends, nor does its Job."""
    pod = next((each for each in observed.pods if job.owns(each) and not each.terminating), None)
    status = pod and pod.container_status(ray_container(cluster.spec.head_group_spec).name)
    end = status.state.terminated if status else None
    if job.status.is_true("Complete") or (end and end.exit_code == 0):
        return remove_finalizer(cluster, FINALIZER)
    held_up = obstacle(pod) if pod else None
    detail = f": {held_up[1]}" if held_up else ""
    if job.status.is_true("Failed") or job.status.is_true("FailureTarget"):
        return _give_up(cluster, "RedisCleanupFailed", f"the Job {job.name} failed{detail}")
    # The Job replaces a pod that was evicted.
    if pod and end and not pod.status.is_true("DisruptionTarget"):
        return _give_up(cluster, "RedisCleanupFailed", f"the pod {pod.name} failed: {cause_of_death(pod)}")
    deadline = (job.metadata.creation_timestamp or observed.now) + _patience(cluster)
    if observed.now >= deadline:
        cause = f"the Job {job.name} did not end in time{detail}"
        return _give_up(cluster, "ForceDeletedStuckCluster", cause)
    return _wait(cluster, f"the Job {job.name} has not ended{detail}", deadline).in_order()


def _wait(cluster: RayCluster, cause: str, deadline: datetime) -> Phases:
    reason = f"Waiting until {timestamp(deadline)} at most to erase the cluster's keys from Redis: {cause}"
    status = cluster.status.to_wire() | {"reason": reason, "observedGeneration": cluster.metadata.generation}
    write = WriteStatus(cluster.ref, status, resource_version=cluster.metadata.resource_version)
    return Phases(status=[] if cluster.status.reason == reason else [write], remarks=[WakeAt(deadline)])


def _give_up(cluster: RayCluster, reason: str, cause: str) -> list[Action]:
    warning = RecordEvent("Warning", reason, f"The cluster's keys may remain in Redis: {cause}", "Cleanup")
    return [warning, *remove_finalizer(cluster, FINALIZER)]


def _wanted(cluster: RayCluster, settings: Settings) -> bool:
    return settings.redis_cleanup and backend(cluster) == "redis"


def _patience(cluster: RayCluster) -> timedelta:
    return timedelta(seconds=cleanup_seconds(cluster) or DEFAULT_SECONDS)
