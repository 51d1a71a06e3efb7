"""Sizes our sidecars and Jobs. They cost extra, so they stay small unless a LimitRange refuses that."""

from collections.abc import Iterable

from rayreconcile.actions import Create, Failure
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import limit_range, names
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.containers import confine
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

# Kueue counts on these requests.
SUBMITTER_SIZE: Json = {
    "requests": {"cpu": "500m", "memory": "200Mi"},
    "limits": {"cpu": "1", "memory": "1Gi"},
}

_OURS = frozenset({names.AUTOSCALER_CONTAINER, names.COLLECTOR_CONTAINER, names.SUBMITTER_CONTAINER})


def sidecar_size(usual: Json, cluster: RayCluster) -> Json:
    return limit_range.fitted(usual, _known(cluster))


def fit_submitter(pod_spec: Json, cluster: RayCluster) -> None:
    """A job has written its sidecar into the template, before any pod could be refused."""
    if cluster.labels.get(keys.SUBMISSION_MODE) == "SidecarMode" and _known(cluster):
        for container in pod_spec["containers"]:
            if container["name"] == names.SUBMITTER_CONTAINER:
                container["resources"] = sidecar_size(SUBMITTER_SIZE, cluster)


def bounds_to_note(cluster: RayCluster, failures: Iterable[Failure]) -> str | None:
    refusals = " ".join(each.message for each in failures if _had_our_sidecar(each))
    broken = limit_range.broken_bounds(refusals, whole_pod=False)
    return limit_range.as_note(limit_range.updated(_known(cluster), broken)) or None


def trial_pod(usual: Json, cluster: RayCluster) -> Json:
    """A template for a dry run. The refusal of a Job's own pod goes to the Job controller, and not to us."""
    container = {
        "name": "trial",
        "image": ray_container(cluster.spec.head_group_spec).image,
        "resources": usual,
    }
    confine_like_head(container, cluster)
    return {"spec": {"containers": [container], "restartPolicy": "Never"}}


def job_size(usual: Json, trial_refusal: str) -> Json:
    return limit_range.fitted(usual, limit_range.broken_bounds(trial_refusal, whole_pod=True))


def confine_like_head(container: Json, cluster: RayCluster) -> None:
    """For a container in a pod of its own."""
    head = cluster.spec.head_group_spec
    holders = (head.template.spec, ray_container(head))
    confine(container, *((each.model_extra or {}).get("securityContext") for each in holders))


def _known(cluster: RayCluster) -> limit_range.Bounds:
    return limit_range.from_note(cluster.annotations.get(keys.LIMIT_RANGE, ""))


def _had_our_sidecar(failure: Failure) -> bool:
    action = failure.action
    if not (isinstance(action, Create) and action.resource == Pod.resource):
        return False
    return any(each["name"] in _OURS for each in action.manifest.get("spec", {}).get("containers", ()))
