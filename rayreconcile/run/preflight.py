"""Finds out what would fail, before anything is made and before the job has waited in a queue."""

import json
from contextlib import aclosing

from rayreconcile.dashboard.remote import GoneError, RemoteDashboard, is_lasting
from rayreconcile.reconcile import annotations as keys
from rayreconcile.run.manifest import refuse_if_managed_elsewhere
from rayreconcile.run.terminal import RunError
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayJob

ROLE = "rayjob-runner-role"
_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
_RIGHTS = {
    "rayjobs.ray.io": ("create", "get", "patch", "delete"),
    "pods": ("list",),
    "pods/proxy": ("get", "create", "update"),
}


async def check(client: Client, manifest: Json) -> list[str]:
    """Raises `RunError` or `ApiError` if the job cannot run. Returns what the user should know if it can."""
    job = RayJob.model_validate(manifest)
    if RayJob.resource.plural not in await client.served(RayJob.resource.api_version):
        raise RunError(
            "this Kubernetes cluster has no RayJobs. Install the operator, or try `rayreconcile dev`"
        )
    await _check_rights(client, job)
    if await client.read(job.ref):
        raise RunError(f"RayJob {job.name} already exists. Delete it, or choose another --name")
    if selected := job.spec.cluster_selector.get(keys.CLUSTER):
        await _check_dashboard(client, job.namespace, selected)
    # Webhooks take part in a dry run, and Kueue's says there what it will do with the job.
    trial = Request("POST", RayJob.resource.path(job.namespace), manifest)
    admitted = RayJob.model_validate_json(await client.send(trial, {"dryRun": "All"}))
    refuse_if_managed_elsewhere(admitted.spec.managed_by)
    notes = []
    if (queue := job.labels.get(keys.KUEUE_QUEUE)) and not admitted.spec.suspend:
        notes.append(f"Kueue does not manage this job, so it starts without waiting in the queue {queue}")
    if admitted.spec.pre_running_deadline_seconds is None:
        notes.append(
            "RayJobs here have no preRunningDeadlineSeconds, as before KubeRay v1.6. If this command is "
            "killed before it has submitted, delete the RayJob yourself"
        )
    return notes


async def _check_rights(client: Client, job: RayJob) -> None:
    rights, own = dict(_RIGHTS), job.spec.ray_cluster_spec
    if own:  # Rights to an existing cluster may be given by its name, and are simply tried.
        rights |= {"rayclusters.ray.io": ("get",)} | ({"secrets": ("get",)} if own.auth_options else {})
    missing = []
    for name, verbs in rights.items():
        path, _, group = name.partition(".")
        resource, _, subresource = path.partition("/")
        for verb in verbs:
            asked = {
                "namespace": job.namespace,
                "group": group,
                "resource": resource,
                "subresource": subresource,
            }
            review = {"spec": {"resourceAttributes": asked | {"verb": verb}}}
            if not json.loads(await client.send(Request("POST", _REVIEWS, review)))["status"]["allowed"]:
                missing.append(f"{verb} {name}")
    if missing:
        raise RunError(
            f"in the namespace {job.namespace} you may not: {', '.join(missing)}. "
            f"An administrator can bind the ClusterRole {ROLE} to you there"
        )


async def _check_dashboard(client: Client, namespace: str, cluster: str) -> None:
    async with aclosing(RemoteDashboard(client, namespace, cluster)) as dashboard:
        try:
            await dashboard.call("GET", "/api/version")
        except GoneError as error:
            raise RunError(str(error)) from None
        except ApiError as error:
            if is_lasting(error):  # Anything else may be a cluster that is still starting.
                raise
