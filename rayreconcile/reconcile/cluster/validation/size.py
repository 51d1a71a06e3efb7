"""Holds a cluster's spec to the limits that keep a pass short and its status storable."""

from collections.abc import Iterator, Mapping

from pydantic_core import to_json

from rayreconcile.limits import (
    BYTES_PER_METADATA_ENTRY,
    LARGEST_QUANTITY,
    LONGEST_REPEATED_NAME,
    MOST_CONTAINERS,
    MOST_GROUPS,
    MOST_METADATA_BYTES,
    MOST_SHARED_BYTES,
    MOST_WORKERS,
)
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.resources import LARGEST
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1 import RayClusterSpec
from rayreconcile_api.v1.cluster import GroupSpec


def excess(cluster_spec: RayClusterSpec) -> str:
    """Why the spec is too large even to be gone through group by group, if it is."""
    groups = len(cluster_spec.worker_group_specs)
    if groups > MOST_GROUPS:
        return f"workerGroupSpecs has {groups} groups, and the limit is {MOST_GROUPS}"
    if (shared := _shared_bytes(cluster_spec)) * groups > MOST_SHARED_BYTES:
        return (
            f"workerGroupSpecs has {groups} groups that each repeat {shared} bytes of the cluster's options,"
            f" and the limit is {MOST_SHARED_BYTES} in all"
        )
    for field, name in _repeated_names(cluster_spec):
        if len(name) > LONGEST_REPEATED_NAME:
            return f"{field} has {len(name)} characters, and the limit is {LONGEST_REPEATED_NAME}"
    return ""


def population_faults(cluster_spec: RayClusterSpec, counts: Mapping[str, int]) -> Iterator[str]:
    """`counts` are pods by worker group."""
    if (workers := sum(counts.values())) > MOST_WORKERS:
        yield f"workerGroupSpecs: replicas add up to {workers} pods, and the limit is {MOST_WORKERS}"
        return
    held = sum(counts[group.group_name] * _metadata_bytes(group) for group in cluster_spec.worker_group_specs)
    if held > MOST_METADATA_BYTES:
        yield (
            f"workerGroupSpecs: the metadata of {workers} pods adds up to {held} bytes,"
            f" and the limit is {MOST_METADATA_BYTES}"
        )


def container_faults(where: str, group: GroupSpec) -> Iterator[str]:
    containers = (*group.template.spec.init_containers, *group.template.spec.containers)
    if len(containers) > MOST_CONTAINERS:
        yield f"{where} has {len(containers)} containers of all kinds, and the limit is {MOST_CONTAINERS}"
        return
    for container in containers:
        for name, written in (*container.resources.requests.items(), *container.resources.limits.items()):
            if not Quantity() <= Quantity.parse(written) <= LARGEST:
                yield f"{where}: {name} of {container.name} is {written}, not from 0 to {LARGEST_QUANTITY}"


def _repeated_names(cluster_spec: RayClusterSpec) -> Iterator[tuple[str, str]]:
    """Those that are copied into each pod or container."""
    if service := cluster_spec.head_group_spec.head_service:
        yield "headGroupSpec.headService.metadata.name", service.metadata.name
    if options := cluster_spec.auth_options:
        yield "authOptions.secretName", options.secret_name or ""
    for index, group in enumerate(cluster_spec.worker_group_specs):
        yield f"workerGroupSpecs[{index}].groupName", group.group_name


def _metadata_bytes(group: GroupSpec) -> int:
    metadata = group.template.metadata
    pairs = (*metadata.labels.items(), *metadata.annotations.items(), *group.labels.items())
    finalizers = (metadata.model_extra or {}).get("finalizers") or ()
    entries = (*map("".join, pairs), *map(str, finalizers))
    # One wide character makes Python spend four bytes on each.
    return sum(BYTES_PER_METADATA_ENTRY + len(each) * (1 if each.isascii() else 4) for each in entries)


def _shared_bytes(cluster_spec: RayClusterSpec) -> int:
    shared = (
        cluster_spec.ray_version,
        spec.gcs_port(cluster_spec),
        cluster_spec.auth_options,
        cluster_spec.autoscaler_options,
        cluster_spec.history_server_options,
        cluster_spec.network_policy and cluster_spec.network_policy.worker,
    )
    return len(to_json(shared))
