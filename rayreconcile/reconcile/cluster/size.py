"""Holds a cluster's spec to the limits that keep a pass short and its status storable."""

from collections.abc import Iterator

from pydantic_core import to_json

from rayreconcile.limits import LARGEST_QUANTITY, MOST_GROUPS, MOST_SHARED_BYTES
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
    return ""


def quantity_faults(where: str, group: GroupSpec) -> Iterator[str]:
    for container in (*group.template.spec.init_containers, *group.template.spec.containers):
        for name, written in (*container.resources.requests.items(), *container.resources.limits.items()):
            if not Quantity() <= Quantity.parse(written) <= LARGEST:
                yield f"{where}: {name} of {container.name} is {written}, not from 0 to {LARGEST_QUANTITY}"


def _shared_bytes(cluster_spec: RayClusterSpec) -> int:
    head_service = cluster_spec.head_group_spec.head_service
    shared = (
        cluster_spec.ray_version,
        spec.gcs_port(cluster_spec),
        head_service and head_service.metadata.name,
        cluster_spec.auth_options,
        cluster_spec.autoscaler_options,
        cluster_spec.history_server_options,
    )
    return len(to_json(shared))
