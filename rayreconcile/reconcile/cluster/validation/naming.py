"""The names in a spec that become names or labels of other objects, which Kubernetes would then refuse."""

import re
from collections.abc import Iterator, Mapping

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import autoscaler, fault_tolerance
from rayreconcile.reconcile.problems import is_label, is_service_name, is_subdomain
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.templates import ServiceTemplate
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

_SUBDOMAIN = "must consist of a-z, 0-9, - and ., with a letter or digit at each end and beside each dot"
_PORT_NAME = re.compile(r"(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*")


def faults(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    """Those that keep a pod from being made which the spec calls for now."""
    yield from _head_faults(cluster, settings)
    if (options := cluster.spec.auth_options) and options.secret_name and options.mode != "disabled":
        yield from _subdomain("authOptions.secretName", options.secret_name)
    if claim := fault_tolerance.storage(cluster).claim_name:
        yield from _subdomain("gcsFaultToleranceOptions.storage.claimName", claim)
    for group in filter(_wants_pods, cluster.spec.worker_group_specs):
        yield from _worker_faults(cluster, group, settings)


def latent_faults(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    """Those that a cluster can be ready with: in a group without pods, or in the Ingress."""
    for group in cluster.spec.worker_group_specs:
        yield from () if _wants_pods(group) else _worker_faults(cluster, group, settings)
    head = cluster.spec.head_group_spec
    if head.enable_ingress and head.ingress_options and head.ingress_options.host:
        yield from _subdomain(
            "headGroupSpec.ingressOptions.host", head.ingress_options.host.removeprefix("*.")
        )


def service_faults(where: str, template: ServiceTemplate | None) -> Iterator[str]:
    if template is None:
        return
    if (name := template.metadata.name) and not is_service_name(name):
        yield (
            f"{where}.metadata.name is {name}, and must consist of at most 63 of a-z, 0-9 and -,"
            " start with a letter and not end in -"
        )
    yield from label_faults(f"{where}.metadata.labels", template.metadata.labels)


def label_faults(where: str, labels: Mapping[str, str]) -> Iterator[str]:
    for key, value in labels.items():
        if not is_label(key, value):
            yield f"{where} has {key}={value}, which is not a valid Kubernetes label"


def _head_faults(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    head = cluster.spec.head_group_spec
    yield from service_faults("headGroupSpec.headService", head.head_service)
    if head.template.metadata.name and not settings.deterministic_head_pod_name:
        yield from _subdomain("headGroupSpec.template.metadata.name", head.template.metadata.name)
    yield from _template_faults("headGroupSpec", head)
    containers = (*head.template.spec.init_containers, *head.template.spec.containers)
    if cluster.spec.enable_in_tree_autoscaling and any(
        each.name == autoscaler.CONTAINER for each in containers
    ):
        yield f"enableInTreeAutoscaling adds the container {autoscaler.CONTAINER}, which the head already has"


def _worker_faults(cluster: RayCluster, group: WorkerGroupSpec, settings: Settings) -> Iterator[str]:
    name = group.group_name
    where, prefix = f"workerGroupSpecs[{name}]", names.worker_prefix(cluster.name, name)
    replicas_named = group.num_of_hosts > 1 and settings.gates.ray_multi_host_indexing
    if not is_subdomain(f"{prefix}x"):
        yield (
            f"{where}.groupName becomes part of the names of pods, so it must consist of letters, digits,"
            " - and ., with a letter or digit beside each dot"
        )
    elif not is_label(keys.GROUP, name):
        yield (
            f"{where}.groupName becomes the label {keys.GROUP}, so it must consist of at most 63 letters,"
            " digits, -, _ and ., with a letter or digit at each end"
        )
    elif replicas_named and not name:
        yield f"{where}.groupName starts the label {keys.REPLICA_NAME}, so it cannot be empty"
    yield from _template_faults(where, group)


def _template_faults(where: str, group: GroupSpec) -> Iterator[str]:
    replaced = {keys.CLUSTER, keys.NODE_TYPE, keys.GROUP, *group.labels}
    labels = {key: value for key, value in group.template.metadata.labels.items() if key not in replaced}
    yield from label_faults(f"{where}.template.metadata.labels", labels)
    for port in spec.ray_container(group).ports:
        if port.name and not _PORT_NAME.fullmatch(port.name):
            yield (
                f"{where} has a port named {port.name}, and a port's name must consist of at most 15 of"
                " a-z, 0-9 and single inner -, with at least one letter"
            )


def _wants_pods(group: WorkerGroupSpec) -> bool:
    return spec.pod_count(group, spec.replica_target(group)) > 0


def _subdomain(where: str, name: str) -> Iterator[str]:
    if not is_subdomain(name):
        yield f"{where} is {name}, and {_SUBDOMAIN}"
