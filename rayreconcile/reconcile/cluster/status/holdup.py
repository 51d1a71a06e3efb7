"""What keeps a cluster's pods from running, in one sentence for the job or service that waits for them."""

from collections.abc import Iterable

from rayreconcile.reconcile.cluster import health
from rayreconcile.reconcile.cluster.lifecycle.crash_loop import recorded_streaks
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster


def holdup(cluster: RayCluster, pods: Iterable[Pod]) -> str:
    """Empty if it is no more than an ordinary start."""
    for group, streak in recorded_streaks(cluster).items():
        return f"Pods of {group} are failing: {streak.cause}"
    for pod in sorted(pods, key=lambda pod: pod.name):
        if found := health.obstacle(pod):
            return f"Pod {pod.name} is held up ({found[0]}): {found[1]}"
    refused = (each.message for each in cluster.status.conditions if each.type == "ReplicaFailure")
    return cluster.status.reason or next(refused, "")
