"""Keeps the options of a job's or a service's cluster equal to those of its owner."""

from collections.abc import Collection, Iterator, Mapping

from rayreconcile.actions import Action, Patch
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.policy import options_among, without_options
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayClusterSpec


def pass_on_options(
    owner: Object, spec: RayClusterSpec, cluster: RayCluster, *, without: Collection[str] = ()
) -> list[Action]:
    """`spec` is the owner's. A group that it no longer has keeps the options on its template."""
    operations = list(_operations(owner, spec, cluster, without))
    version, lane = cluster.metadata.resource_version, Lane.of_object(cluster.name)
    patch = Patch(cluster.ref, operations, resource_version=version, subject="RayCluster", lane=lane)
    return [patch] if operations else []


def _operations(
    owner: Object, spec: RayClusterSpec, cluster: RayCluster, without: Collection[str]
) -> Iterator[Json]:
    """Each replaces a whole map, which the version guard makes safe."""

    def merged(present: Mapping[str, str], source: Mapping[str, str]) -> dict[str, str]:
        wanted = {key: value for key, value in options_among(source).items() if key not in without}
        return without_options(present) | wanted

    if (annotations := merged(cluster.annotations, owner.annotations)) != cluster.annotations:
        yield {"op": "add", "path": "/metadata/annotations", "value": annotations}
    sources = {group.group_name: group.template.metadata for group in spec.worker_group_specs}
    for index, group in enumerate(cluster.spec.worker_group_specs):
        metadata = group.template.metadata
        annotations = merged(metadata.annotations, sources.get(group.group_name, metadata).annotations)
        if annotations != metadata.annotations:
            path = f"/spec/workerGroupSpecs/{index}/template/metadata"
            yield {"op": "add", "path": path, "value": metadata.to_wire() | {"annotations": annotations}}
