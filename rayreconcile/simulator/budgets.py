"""Kubernetes' verdict on an eviction, under the PodDisruptionBudgets that the operator keeps."""

from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile.reconcile import annotations as keys
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Pod


def allows_eviction(objects: Snapshot, pod: Pod) -> bool:
    if pod.terminating or pod.status.phase != "Running":
        return True
    pods = [objects.decoded(Pod, each) for each in objects.manifests(Pod.resource, pod.namespace)]
    for budget in objects.manifests(PodDisruptionBudget.resource, pod.namespace):
        if keys.GROUP not in budget["metadata"].get("labels", {}):
            continue
        spec = budget["spec"]
        selector = spec["selector"]["matchLabels"].items()
        if selector <= pod.labels.items():
            healthy = sum(
                each.ready and not each.terminating for each in pods if selector <= each.labels.items()
            )
            regardless = not pod.ready and spec.get("unhealthyPodEvictionPolicy") == "AlwaysAllow"
            return regardless or bool(healthy - pod.ready >= spec["minAvailable"])
    return True
