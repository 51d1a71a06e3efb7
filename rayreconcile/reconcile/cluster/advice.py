"""Warnings about a spec that is valid but unlikely to do what its author wants."""

from collections.abc import Iterator

from rayreconcile.actions import Action, RecordEvent
from rayreconcile.reconcile.cluster import autoscaler, spec
from rayreconcile.reconcile.cluster.auth import TOKENS_SUPPORTED
from rayreconcile.reconcile.cluster.services import ENABLE_SERVE_SERVICE, serve_ports
from rayreconcile.reconcile.versions import at_least
from rayreconcile_api.v1 import RayCluster


def advise_on_new_head(cluster: RayCluster) -> list[Action]:
    """Given when a head is made, so that a settled cluster causes no event when the operator restarts."""
    advice = (
        *_on_cluster(cluster),
        *(_on_autoscaling(cluster) if cluster.spec.enable_in_tree_autoscaling else ()),
    )
    return [RecordEvent("Warning", reason, message, "Validate") for reason, message in advice]


def _on_cluster(cluster: RayCluster) -> Iterator[tuple[str, str]]:
    if "autoscaling-config" in cluster.spec.head_group_spec.ray_start_params:
        yield (
            "AutoscalingConfigShouldBeReadOnly",
            "The head's rayStartParams has autoscaling-config. That config should be read-only: the operator "
            "makes the pods, so Ray's own monitor must not launch nodes",
        )
    if cluster.annotations.get(ENABLE_SERVE_SERVICE) == "true" and not serve_ports(cluster.spec):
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
