"""A small RayJob at each stage, and a short way to read what a pass decided."""

from rayreconcile.actions import Command, Create, Delete, Patch
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.job import reconcile_job
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.cluster import cluster_manifest
from rayreconcile.reconcile.job.queries import TERMINAL, JobReport
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.observation import Answered
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Job, Service
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support import clusters
from tests.support.clusters import NOW, after, at, pond_manifest, stored

SHARED = {"clusterSelector": {"ray.io/cluster": "pond"}, "rayClusterSpec": None}
AWKWARD = """$HOME $(HOME) $$ `echo no` "double" 'single' back\\slash <a&b>; é 日本\nnext line"""


def tally_manifest(*, metadata=None, cluster=None, spec=None, **fields):
    """A field given as None is left out. `cluster` is merged into `rayClusterSpec`.

    `metadata` is the object's. That of the Ray job is given as `spec={"metadata": ...}`.
    """
    spec = fields | (spec or {})
    usual = {
        "jobId": "tally-1",
        "entrypoint": "python tally.py",
        "shutdownAfterJobFinishes": True,
        "rayClusterSpec": merged(pond_manifest()["spec"], cluster or {}),
    }
    metadata = {"name": "tally"} | (metadata or {})
    return {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": metadata, "spec": merged(usual, spec)}


def nightly_manifest(schedule, *, metadata=None, **spec):
    template = tally_manifest(submissionMode="HTTPMode", cluster={"workerGroupSpecs": []})["spec"]
    metadata = {"name": "nightly"} | (metadata or {})
    spec = {"schedule": schedule, "jobTemplate": template} | spec
    return {"apiVersion": "ray.io/v1", "kind": "RayCronJob", "metadata": metadata, "spec": spec}


def tally(stage="", *, status=None, metadata=None, **spec):
    """The job as the server would hold it at that stage, 100 s after its start."""
    held = {
        "uid": "uid-tally",
        "resourceVersion": "7",
        "generation": 1,
        "finalizers": ["ray.io/rayjob-finalizer"],
    }
    usual = {"jobDeploymentStatus": stage, "observedGeneration": 1}
    if stage not in ("", "Suspended", "ValidationFailed"):
        name = "pond" if spec.get("clusterSelector") else "tally-abcde"
        usual |= {"jobId": "tally-1", "rayClusterName": name, "startTime": timestamp(at(-100))}
    if stage in ("Waiting", "Running", "Complete", "Failed"):
        usual["dashboardURL"] = f"{name}-head-svc.default.svc.cluster.local:8265"
    if stage in ("Complete", "Failed"):
        usual["endTime"] = timestamp(at(-10))
    manifest = tally_manifest(metadata=held | (metadata or {}), **spec)
    return RayJob.model_validate(manifest | {"status": merged(usual, status or {})})


def cluster_of(job, settings=DEFAULTS, *, state="ready", **changes):
    if job.spec.cluster_selector:
        return clusters.pond(status={"state": state})
    manifest = cluster_manifest(Attempt(job, JobState(now=NOW), settings))
    return stored(RayCluster, manifest, **merged({"status": {"state": state}}, changes))


def submitter(outcome=None, **changes):
    conditions = [{"type": outcome, "status": "True", "reason": "BackoffLimitExceeded"}] if outcome else []
    return stored(Job, {"metadata": {"name": "tally"}, "status": {"conditions": conditions}}, **changes)


def ray(status, message=""):
    return Answered(JobReport(status, message, at(-50), at(-1) if status in TERMINAL else None))


def observe(job, settings=DEFAULTS, **observed):
    """Unless told otherwise: a ready cluster, its head and Services, and a submitter where one is due."""
    usual = {"now": NOW}
    if job.status.ray_cluster_name:
        cluster = observed["cluster"] if "cluster" in observed else cluster_of(job, settings)
        usual["cluster"] = cluster
        if cluster:
            service = stored(Service, head_service(cluster, settings))
            usual |= {"pods": (clusters.head(cluster),), "cluster_service": service, "service": service}
    if job.status.job_deployment_status == "Running" and job.spec.submission_mode == "K8sJobMode":
        usual["submitter"] = submitter()
    return JobState(**usual | observed)


def decide(job, settings=DEFAULTS, **observed):
    return reconcile_job(job, observe(job, settings, **observed), settings)


def outcome(job, settings=DEFAULTS, **observed):
    """The stage and reason that a pass leaves, then each of its other effects."""
    actions = decide(job, settings, **observed)
    status = after(job, actions).status
    return ["/".join(filter(None, [status.job_deployment_status, status.reason])), *effects(actions)]


def effects(actions):
    return [
        type(each).__name__ + ("" if isinstance(each, Command) else f" {each.target.resource.kind}")
        for each in actions
        if isinstance(each, Create | Patch | Delete | Command)
    ]


def rules(*rows):
    """The fields for deletion rules, each given as its policy, outcome and delay."""

    def rule(policy, ending, delay):
        field = "jobDeploymentStatus" if ending == "Failed" else "jobStatus"
        return {"policy": policy, "condition": {field: ending, "ttlSeconds": delay}}

    return {"shutdownAfterJobFinishes": None, "deletionStrategy": {"deletionRules": [rule(*r) for r in rows]}}


def legacy(on_success, on_failure):
    strategy = {"onSuccess": {"policy": on_success}, "onFailure": {"policy": on_failure}}
    return {"shutdownAfterJobFinishes": None, "deletionStrategy": strategy}
