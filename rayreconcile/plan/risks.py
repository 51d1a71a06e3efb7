"""Warnings about what works today and will hurt later. Each has a name, by which it can be silenced."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.children.services import stated_head_service
from rayreconcile.reconcile.cluster.lifecycle.rolling import is_queued
from rayreconcile.reconcile.cluster.pod import drain, fault_tolerance
from rayreconcile.reconcile.cluster.pod.auth import TOKENS_SUPPORTED, auth_mode
from rayreconcile.reconcile.cluster.pod.start_command import takes_tasks
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.stages.finished import policies
from rayreconcile.reconcile.job.state import JobState, Stage
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.v1 import RayCluster, RayJob, RayJobSpec, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

Risk = tuple[str, str]
"""A name and a message."""

_OUTCOMES = {
    "succeeds": (Stage.COMPLETE, "SUCCEEDED"),
    "fails": (Stage.FAILED, "FAILED"),
    "misses a deadline or cannot be submitted": (Stage.FAILED, ""),
}
_RELEASE = r"(\d+\.\d+\.\d+)"
# The tag of any other image is most likely the version of the user's own code.
_RELEASE_OF_IMAGE = re.compile(
    rf"(?:.*/)?(?:ray(?:-ml|-llm)?:v?|[^/:]+:(?:[\w.-]*[-_.])?ray[-_]?){_RELEASE}[\w.-]*(?:@.*)?"
)


def of_job(job: RayJobSpec, settings: Settings) -> Iterator[Risk]:
    if job.cluster_selector:
        return
    if left := [words for words, outcome in _OUTCOMES.items() if not _deletes(job, *outcome, settings)]:
        when = "ends" if len(left) == len(_OUTCOMES) else ", or ".join(left)
        remedy = "Add to deletionStrategy" if job.deletion_strategy else "Set shutdownAfterJobFinishes: true"
        yield "cluster-left-running", f"The job leaves its cluster running when it {when}. {remedy}"


def _deletes(job: RayJobSpec, stage: str, job_status: str, settings: Settings) -> bool:
    status = {"jobDeploymentStatus": stage, "jobStatus": job_status}
    ended = RayJob.model_validate({"metadata": {}, "spec": job, "status": status})
    attempt = Attempt(ended, JobState(now=datetime.now(UTC)), settings)
    return any(policy in ("DeleteCluster", "DeleteSelf") for policy, _ in policies(attempt))


def of_cluster(cluster: RayCluster, settings: Settings) -> Iterator[Risk]:
    yield from _on_versions(cluster)
    yield from _on_draining(cluster, settings)
    if (way := _way_to_dashboard(cluster, settings)) and auth_mode(cluster, settings) in ("disabled", "none"):
        major, minor = TOKENS_SUPPORTED
        yield (
            "open-dashboard",
            f"The dashboard is exposed through {way} and asks for no token, so whoever reaches it can run"
            f" code. Set authOptions.mode: token, which needs Ray {major}.{minor}",
        )


def of_service(cluster: RayCluster) -> Iterator[Risk]:
    for group in cluster.spec.worker_group_specs:
        if policy_of(cluster, group).rolling_update and (cause := _lack_of_room(cluster, group)):
            yield (
                "no-room-for-successor",
                f"{cause}. Unless another worker has room, each roll of {group.group_name} makes Serve stop"
                " replicas at the end of the grace period, with no successor",
            )
    if fault_tolerance.backend(cluster) and takes_tasks(cluster.spec.head_group_spec):
        yield (
            "head-takes-tasks",
            "Serve may put replicas on the head, and they die with it in spite of fault tolerance."
            ' Give the head num-cpus: "0", and let workers run them',
        )


def _on_draining(cluster: RayCluster, settings: Settings) -> Iterator[Risk]:
    for group in cluster.spec.worker_group_specs:
        cause = drain.obstacle(cluster, group, settings)
        if policy_of(cluster, group).rolling_update and not drain.grace_period(group):
            cause = "they roll, and their template states no terminationGracePeriodSeconds"
        if cause:
            yield "cannot-drain", f"The workers of {group.group_name} cannot drain: {cause}"


def _lack_of_room(cluster: RayCluster, group: WorkerGroupSpec) -> str:
    """Why the replacement of a draining worker may not start. Spare CPU and memory are taken for granted."""
    if is_queued(cluster):
        return "Under Kueue, a replacement starts only when its predecessor has gone"
    size = spec.ray_container(group).resources
    devices = sorted(name for name in size.limits if "/" in name and size.limit(name))
    return f"A replacement needs a spare {devices[0]} while its predecessor drains" if devices else ""


def _on_versions(cluster: RayCluster) -> Iterator[Risk]:
    known = [(name, found) for name, group in spec.groups(cluster.spec) if (found := _release_in(group))]
    if not known:
        return
    (first, release), stated = known[0], cluster.spec.ray_version.strip().removeprefix("v")
    # A rayVersion may leave out the patch number, or go on with a suffix.
    if stated and not (f"{release}.".startswith(f"{stated}.") or re.match(rf"{release}\D", stated)):
        yield (
            "ray-version-mismatch",
            f"rayVersion is {stated}, but the image of {first} has Ray {release}. The operator sets"
            " the pods up for rayVersion",
        )
    for name, other in known[1:]:
        if other != release:
            yield (
                "mixed-ray-versions",
                f"The image of {name} has Ray {other}, and that of {first} has Ray {release}."
                " A worker can join only a head of its own version",
            )


def _release_in(group: GroupSpec) -> str:
    match = _RELEASE_OF_IMAGE.fullmatch(spec.ray_container(group).image)
    return match[1] if match else ""


def _way_to_dashboard(cluster: RayCluster, settings: Settings) -> str:
    """From outside the Kubernetes cluster. Empty if the spec opens none."""
    head = cluster.spec.head_group_spec
    if spec.dashboard_host(cluster.spec).strip("'\" ") in ("127.0.0.1", "localhost", "::1"):
        return ""
    if head.enable_ingress:
        return "a Route" if settings.use_routes else "an Ingress"
    service = stated_head_service(cluster, settings, None)["spec"]
    targets = {port.get("targetPort") or port.get("port") for port in service["ports"]}
    if targets.isdisjoint(("dashboard", spec.listening_port(head, "dashboard"))):
        return ""
    if service["type"] in ("NodePort", "LoadBalancer"):
        return f"a {service['type']} Service"
    return "externalIPs" if service.get("externalIPs") else ""
