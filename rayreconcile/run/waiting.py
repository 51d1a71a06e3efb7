"""What a job that has not started is waiting for, in one sentence.

It looks at the pods itself, because KubeRay puts no cause into a RayJob's status.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import health
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayJob

_EVENTS = Resource("v1", "Event", "events")
_WORKLOADS = [Resource(f"kueue.x-k8s.io/{each}", "Workload", "workloads") for each in ("v1beta2", "v1beta1")]
_OPERATOR_PATIENCE = timedelta(seconds=10)


async def what_it_waits_for(client: Client, job: RayJob) -> str:
    status = job.status
    if job.spec.suspend:
        return await _queue(client, job)
    if status.job_deployment_status == Stage.NEW:
        late = datetime.now(UTC) > (job.metadata.creation_timestamp or datetime.now(UTC)) + _OPERATOR_PATIENCE
        return f"Waiting for an operator. Does one watch the namespace {job.namespace}?" if late else ""
    if status.job_deployment_status != Stage.INITIALIZING:
        return status.message
    pods = await pods_of(client, job.namespace, f"{keys.CLUSTER}={status.ray_cluster_name}")
    held = (
        f"Pod {pod.name} is held up ({found[0]}): {found[1]}"
        for pod in pods
        if (found := health.obstacle(pod))
    )
    cause = next(held, "") or await _kubelets_work(client, pods) or status.message
    cause = cause or status.ray_cluster_status.reason
    if cause or all(pod.ready for pod in pods):
        return cause and f"Waiting for the cluster: {cause}"
    return f"Waiting for the cluster: {sum(pod.ready for pod in pods)} of {len(pods)} pods are ready"


async def pods_of(client: Client, namespace: str, selector: str) -> list[Pod]:
    listed = await _list(client, Pod.resource, namespace, labelSelector=selector)
    return [Pod.model_validate(each) for each in listed]


async def _queue(client: Client, job: RayJob) -> str:
    if not (queue := job.labels.get(keys.KUEUE_QUEUE)):
        return f"Waiting: RayJob {job.name} is suspended"
    for resource in _WORKLOADS:
        with suppress(ApiError):  # Another version of Kueue, or no right to look.
            found = await _list(
                client, resource, job.namespace, labelSelector=f"kueue.x-k8s.io/job-uid={job.uid}"
            )
            conditions = (
                each for workload in found for each in workload.get("status", {}).get("conditions", ())
            )
            unmet = (each for each in conditions if each["type"] in ("QuotaReserved", "Admitted"))
            cause = next((each["message"] for each in unmet if each["status"] == "False"), "")
            return f"Waiting in the queue {queue}" + (cause and f": {cause}")
    return f"Waiting in the queue {queue}"


async def _kubelets_work(client: Client, pods: Sequence[Pod]) -> str:
    """A pod that pulls its image or waits for a volume says so only in its events."""
    pod = next((each for each in pods if each.status.phase == "Pending"), None)
    if pod is None:
        return ""
    with suppress(ApiError):
        events = await _list(client, _EVENTS, pod.namespace, fieldSelector=f"involvedObject.uid={pod.uid}")
        # An event's name ends in the time when it first happened, which orders those of one second.
        events.sort(key=lambda each: (each.get("lastTimestamp") or "", each["metadata"]["name"]))
        for latest in events[-1:]:
            if latest.get("reason") == "Pulling" or latest.get("type") == "Warning":
                return f"Pod {pod.name}: {latest.get('message', '')}"
    return ""


async def _list(client: Client, resource: Resource, namespace: str, **selectors: str) -> list[Json]:
    listed: list[Json] = json.loads(await client.send(Request("GET", resource.path(namespace)), selectors))[
        "items"
    ]
    return listed
