"""Tells whether a cluster is the one that the spec describes.

A revision is taken from the service's spec and never from the cluster's, which others edit.
"""

import json
from enum import Enum
from functools import lru_cache

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayClusterSpec

PLACEMENT_FIELDS = ("tolerations", "schedulingGates")
_SIZE_FIELDS = ("replicas", "minReplicas", "maxReplicas", "scaleStrategy")
_SIGNIFICANT_WHEN_EMPTY = ("authOptions", "gcsFaultToleranceOptions", "networkPolicy")


class Relation(Enum):
    SAME = "same"
    APPENDED = "appended"
    """The spec differs only by more worker groups at the end."""
    DIFFERENT = "different"


def revision(config: RayClusterSpec, groups: int | None = None) -> str:
    """Covers what takes a new cluster to change, in the head and so many worker groups. It is stored."""
    return _revision(config.model_dump_json(by_alias=True, exclude_unset=True, exclude_none=True), groups)


@lru_cache(maxsize=16)  # One pass compares a spec many times.
def _revision(config: str, groups: int | None) -> str:
    wire = _without(json.loads(config), "suspend", "upgradeStrategy")
    if not wire.get("idleSuspend"):  # A fingerprint knows only the older defaults.
        wire.pop("idleSuspend", None)
    wire.get("gcsFaultToleranceOptions", {}).pop("activePassiveHeadOptions", None)  # It shapes no pod.
    workers = [_without(each, *_SIZE_FIELDS) for each in wire.get("workerGroupSpecs", [])[:groups]]
    for group in (wire.get("headGroupSpec", {}), *workers):
        for field in PLACEMENT_FIELDS:
            group.get("template", {}).get("spec", {}).pop(field, None)
    present = [field for field in _SIGNIFICANT_WHEN_EMPTY if field in wire]
    return fingerprint(wire | {"workerGroupSpecs": workers, "present": present})


def relation(config: RayClusterSpec, cluster: RayCluster) -> Relation:
    stored, count = (
        cluster.annotations.get(keys.CLUSTER_REVISION),
        cluster.annotations.get(keys.GROUP_COUNT, ""),
    )
    if stored == revision(config):
        return Relation.SAME
    groups = int(count) if count.isdecimal() and len(count) < 10 else len(cluster.spec.worker_group_specs)
    return Relation.APPENDED if stored == revision(config, groups) else Relation.DIFFERENT


def fits(config: RayClusterSpec, cluster: RayCluster) -> bool:
    return relation(config, cluster) is not Relation.DIFFERENT


def stamp(config: RayClusterSpec) -> dict[str, str]:
    current = revision(config)
    return {
        keys.CLUSTER_REVISION: current,
        keys.CLUSTER_HASH: current,
        keys.GROUP_COUNT: str(len(config.worker_group_specs)),
        keys.OPERATOR_VERSION: keys.OUR_VERSION,
    }


def _without(fields: Json, *left_out: str) -> Json:
    return {key: value for key, value in fields.items() if key not in left_out}
