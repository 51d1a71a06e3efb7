"""Erases a deleted cluster's data from Redis, and never keeps the cluster from going for long."""

import shlex
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Create, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason, retire
from rayreconcile.reconcile.cluster.members import is_head, members
from rayreconcile.reconcile.cluster.pod.fault_tolerance import backend
from rayreconcile.reconcile.cluster.pod.manifests import head_template
from rayreconcile.reconcile.cluster.pod.tls import without_waiter
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.containers import append, fixed_size, literals, shell
from rayreconcile.reconcile.ownership import add_finalizer, child_manifest, child_metadata, remove_finalizer
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Job
from rayreconcile_api.v1 import RayCluster

FINALIZER = "ray.io/gcs-ft-redis-cleanup-finalizer"
NODE_TYPE = "redis-cleanup"
DEFAULT_SECONDS = 300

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
    if (job := observed.cleanup_job) and cluster.owns(job):
        return _await_job(cluster, job, observed.now)
    if refusal := next((each for each in observed.failures if each.permanent), None):
        return _give_up(cluster, "FailedToCreateRedisCleanupJob", f"the Job was refused: {refusal.message}")

    deadline = (cluster.metadata.deletion_timestamp or observed.now) + _patience(cluster)
    if observed.now >= deadline:
        return _give_up(cluster, "ForceDeletedStuckCluster", "the clean-up could not begin in time")
    # Until the garbage collector is done it would delete or disown the Job, and the pods are its business.
    if {"foregroundDeletion", "orphan"} & set(cluster.metadata.finalizers):
        return [WakeAt(deadline)]
    due = job is None and not any(map(is_head, observed.pods))  # A head would write its state back.
    return Phases(
        retire=retire(members(cluster, observed.pods).live, Reason.CLUSTER_DELETED),
        create=[Create(Job.resource, cleanup_job(cluster, settings), subject="RedisCleanupJob")]
        if due
        else [],
        remarks=[WakeAt(deadline)],
    ).in_order()


def cleanup_job(cluster: RayCluster, settings: Settings) -> Json:
    head = head_template(cluster, settings)
    watched = {keys.CREATED_BY: keys.APP_LABELS[keys.CREATED_BY]}
    labels = head["metadata"]["labels"] | watched | {keys.NODE_TYPE: NODE_TYPE}
    annotations = head["metadata"]["annotations"]
    ray = {key: value for key, value in head["spec"]["containers"][0].items() if not key.endswith("Probe")}
    ray |= {
        "command": shell(settings),
        "args": [f"python -c {shlex.quote(_SCRIPT)}"],
        "resources": fixed_size(cpu="200m", memory="256Mi"),
    }
    retries = literals(RAY_redis_db_connect_retries="120", RAY_redis_db_connect_wait_milliseconds="500")
    append(ray, "env", retries)
    template = {
        "metadata": {"labels": labels, "annotations": annotations},
        "spec": without_waiter(head["spec"]) | {"containers": [ray], "restartPolicy": "Never"},
    }
    spec = {"backoffLimit": 0, "activeDeadlineSeconds": DEFAULT_SECONDS, "template": template}
    return child_manifest(Job, child_metadata(cluster, job_name(cluster), labels, annotations), spec=spec)


def _await_job(cluster: RayCluster, job: Job, now: datetime) -> list[Action]:
    if job.status.is_true("Complete"):
        return remove_finalizer(cluster, FINALIZER)
    if job.status.is_true("Failed") or job.status.is_true("FailureTarget"):
        return _give_up(cluster, "RedisCleanupFailed", f"the Job {job.name} failed")
    deadline = (job.metadata.creation_timestamp or now) + _patience(cluster)
    if now >= deadline:
        return _give_up(cluster, "ForceDeletedStuckCluster", f"the Job {job.name} did not end in time")
    return [WakeAt(deadline)]


def _give_up(cluster: RayCluster, reason: str, cause: str) -> list[Action]:
    warning = RecordEvent("Warning", reason, f"The cluster's keys may remain in Redis: {cause}", "Cleanup")
    return [warning, *remove_finalizer(cluster, FINALIZER)]


def _wanted(cluster: RayCluster, settings: Settings) -> bool:
    return settings.redis_cleanup and backend(cluster) == "redis"


def _patience(cluster: RayCluster) -> timedelta:
    written = cluster.annotations.get(keys.REDIS_CLEANUP_TIMEOUT, "")
    seconds = int(written) if written.isdecimal() and len(written) <= 9 else 0
    return timedelta(seconds=seconds or DEFAULT_SECONDS)
