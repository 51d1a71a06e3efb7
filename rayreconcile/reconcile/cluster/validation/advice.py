"""Warnings about a spec that is valid but unlikely to do what its author wants."""

from collections.abc import Iterator

from rayreconcile.actions import Action, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import autoscaler
from rayreconcile.reconcile.cluster.pod.auth import TOKENS_SUPPORTED
from rayreconcile.reconcile.cluster.spec import at_least, pod_count, replica_target, serve_ports
from rayreconcile.reconcile.cluster.validation import naming
from rayreconcile.reconcile.cluster.validation.ignored import ignored_settings
from rayreconcile.reconcile.problems import cautions, ignored
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, WorkerGroupSpec


def advise_on_new_head(cluster: RayCluster, settings: Settings = DEFAULTS) -> list[Action]:
    """Given when a head is made, so that a settled cluster causes no event when the operator restarts."""
    advice = (
        *_on_cluster(cluster),
        *(_on_autoscaling(cluster) if cluster.spec.enable_in_tree_autoscaling else ()),
    )
    return [
        *(RecordEvent("Warning", reason, message, "Validate") for reason, message in advice),
        *ignored(ignored_settings(cluster, settings)),
        *cautions("InvalidName", naming.latent_faults(cluster, settings)),
    ]


def advise_on_edit(cluster: RayCluster, settings: Settings) -> list[Action]:
    """Given once for each edit of a cluster that has its head."""
    if cluster.status.observed_generation in (0, cluster.metadata.generation):
        return []
    unusable = (*naming.faults(cluster, settings), *naming.latent_faults(cluster, settings))
    return [*ignored(ignored_settings(cluster, settings)), *cautions("InvalidName", unusable)]


def _on_cluster(cluster: RayCluster) -> Iterator[tuple[str, str]]:
    if "autoscaling-config" in cluster.spec.head_group_spec.ray_start_params:
        yield (
            "AutoscalingConfigShouldBeReadOnly",
            "The head's rayStartParams has autoscaling-config. That config should be read-only: the operator "
            "makes the pods, so Ray's own monitor must not launch nodes",
        )
    if cluster.annotations.get(keys.ENABLE_SERVE_SERVICE) == "true" and not serve_ports(cluster.spec):
        yield (
            "FailedToCreateService",
            "There is no serve Service: the head's container has no port named serve",
        )
    options = cluster.spec.auth_options
    if options and not options.mode and not at_least(cluster.spec.ray_version, TOKENS_SUPPORTED):
        yield "AuthenticationOff", "authOptions has no effect: tokens need a rayVersion of 2.52.0 or later"
    for group in cluster.spec.worker_group_specs:
        if group.num_of_hosts == 0:
            yield "GroupWithoutHosts", f"The group {group.group_name} gets no pods: its numOfHosts is 0"


def _on_autoscaling(cluster: RayCluster) -> Iterator[tuple[str, str]]:
    port = spec.gcs_port(cluster.spec)
    if port != spec.DEFAULT_GCS_PORT and not at_least(cluster.spec.ray_version, autoscaler.TAKES_GCS_ADDRESS):
        yield (
            "AutoscalerCannotConnect",
            f"The autoscaler learns of port {port} only from rayVersion 2.61.0 on",
        )
    for name, group in spec.groups(cluster.spec):
        for resource in sorted(group.resources.keys() & {"cpu", "gpu"}):
            message = (
                f"Ray's autoscaler does not know resources.{resource} of {name}: write {resource.upper()}"
            )
            yield "ResourceUnknownToAutoscaler", message
    if autoscaler.version(cluster.spec) == "v1":
        for group in cluster.spec.worker_group_specs:
            if group.template.spec.restart_policy not in ("", "Never"):
                message = (
                    f"The group {group.group_name} should have restartPolicy Never under the v1 autoscaler"
                )
                yield "InvalidRayClusterSpec", message


def queue_warnings(queued: Object, spec: RayClusterSpec | None) -> list[Action]:
    """Kueue takes `replicas` as written, or 1, and looks at neither the bounds nor a group's `suspend`."""
    if keys.KUEUE_QUEUE not in queued.labels or spec is None:
        return []
    # With an autoscaler, Kueue goes on to count the number that we write into the RayCluster.
    groups = (
        each
        for each in spec.worker_group_specs
        if each.replicas is not None or not spec.enable_in_tree_autoscaling
    )
    messages = filter(None, map(_mismatch, groups))
    return [RecordEvent("Warning", "QueueCountMismatch", message, "Validate") for message in messages]


def _mismatch(group: WorkerGroupSpec) -> str:
    counted = (1 if group.replicas is None else group.replicas) * max(group.num_of_hosts, 1)
    running = pod_count(group, replica_target(group))
    if counted == running:
        return ""
    remedy = "replicas to 0 while it is suspended" if group.suspend else "replicas, within its bounds"
    return (
        f"Kueue reserves quota for {counted} pods of {group.group_name}, and {running} will run. Set {remedy}"
    )
