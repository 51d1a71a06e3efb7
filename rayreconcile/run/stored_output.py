"""What is left of a job's output when Ray cannot be asked: its submitter's log, and the kept lines."""

import json
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.kept_log import kept_log_labels
from rayreconcile.reconcile.job.submitter.template import origin_labels
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.kubernetes import ConfigMap, Pod
from rayreconcile_api.v1 import RayJob


async def kept_logs(client: Client, job: RayJob) -> list[ConfigMap]:
    """The oldest first. Those of a deleted job of the same name are left out."""
    found = await _listed(client, ConfigMap.resource, job.namespace, kept_log_labels(job))
    found.sort(key=lambda each: each["metadata"]["creationTimestamp"])
    return [kept for each in found if job.owns(kept := ConfigMap.model_validate(each))]


async def submitter_log(client: Client, job: RayJob, job_id: str) -> bytes:
    """Each try of a submitter copies from the start, so the longest log has most. Empty if there is none."""
    sidecars = {keys.CLUSTER: job.status.ray_cluster_name, keys.NODE_TYPE: "head"}
    # KubeRay's submitters may lack our labels, and ours the job's name, if another Job has that.
    pods = {
        pod["metadata"]["name"]: pod
        for labels in ({keys.JOB_NAME: job.name}, origin_labels(job), sidecars)
        for pod in await _listed(client, Pod.resource, job.namespace, labels)
    }
    logs = []
    for name, pod in pods.items():
        for container in pod["spec"]["containers"]:
            if {"name": "RAY_JOB_SUBMISSION_ID", "value": job_id} in container.get("env", ()):
                request = Request("GET", f"{Pod.resource.path(job.namespace)}/{name}/log")
                with suppress(ApiError):  # It has not started, or its node is gone.
                    logs.append(await client.send(request, {"container": container["name"]}))
    return max(logs, key=len, default=b"")


def last_lines(text: bytes, count: int | None) -> bytes:
    return text if count is None else b"".join(BytesIO(text).readlines()[-count:] if count else ())


def reaches_the_end(log: bytes, kept: bytes) -> bool:
    """Whether a submitter copied the job's last line. It may have died before the job did."""
    return b"".join(kept.strip().splitlines()[-1:]) in log


def continuation(shown: bytes, kept: bytes) -> bytes | None:
    """What the kept lines add to an output that broke off. None if the two do not meet."""
    shown = shown.decode(errors="replace").encode()  # As the kept lines were.
    start = 0
    for line in BytesIO(shown):
        if kept.startswith(memoryview(shown)[start:]):
            return kept[len(shown) - start :]
        start += len(line)
    _, found, rest = kept.rpartition(shown)  # After `--tail`, what was shown begins within them.
    return rest if found else None


async def _listed(
    client: Client, resource: Resource, namespace: str, labels: Mapping[str, str]
) -> list[Json]:
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    listed = await client.send(Request("GET", resource.path(namespace)), {"labelSelector": selector})
    items: list[Json] = json.loads(listed)["items"]
    return items
