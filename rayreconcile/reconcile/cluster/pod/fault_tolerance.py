"""Keeps the head's state outside the head: in Redis, or in RocksDB on a volume."""

from collections.abc import Iterator
from typing import Literal

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.containers import append, literals, mount, offer
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import GcsStorage, RayCluster, RedisCredential

VOLUME = "gcs-storage"
VOLUME_PATH = "/data/gcs"


def backend(cluster: RayCluster) -> Literal["redis", "rocksdb"] | None:
    if options := cluster.spec.gcs_fault_tolerance_options:
        return options.backend or "redis"
    return "redis" if cluster.annotations.get(keys.FAULT_TOLERANT, "").lower() == "true" else None


def storage(cluster: RayCluster) -> GcsStorage:
    options = cluster.spec.gcs_fault_tolerance_options
    return (options and options.storage) or GcsStorage()


def claim_name(cluster: RayCluster) -> str:
    return storage(cluster).claim_name or f"{cluster.name}-gcs-pvc"


def head_annotations(cluster: RayCluster) -> dict[str, str]:
    annotations = {keys.FAULT_TOLERANT: "true" if backend(cluster) else "false"}
    if backend(cluster) == "redis":
        annotations[keys.STORAGE_NAMESPACE] = _storage_namespace(cluster)
    return annotations


def redis_parameters(cluster: RayCluster) -> dict[str, str]:
    """The shell fills these in, which keeps credentials out of the command in the pod's spec."""
    return {name.lower().replace("_", "-"): f"${name}" for name, _ in _credentials(cluster)}


def persist_head(pod_spec: Json, ray: Json, cluster: RayCluster) -> None:
    options = cluster.spec.gcs_fault_tolerance_options
    if backend(cluster) == "rocksdb":
        append(ray, "env", literals(RAY_gcs_storage="rocksdb", RAY_gcs_storage_path=VOLUME_PATH))
        volume = {"name": VOLUME, "persistentVolumeClaim": {"claimName": claim_name(cluster)}}
        sub_path = storage(cluster).sub_path
        mount(pod_spec, ray, volume, VOLUME_PATH, **({"subPath": sub_path} if sub_path else {}))
    elif backend(cluster) == "redis":
        offer(ray, "env", literals(RAY_external_storage_namespace=_storage_namespace(cluster)))
        if options:
            append(ray, "env", literals(RAY_REDIS_ADDRESS=options.redis_address))
            append(ray, "env", ({"name": name, **each.to_wire()} for name, each in _credentials(cluster)))
        elif (password := cluster.spec.head_group_spec.ray_start_params.get("redis-password")) is not None:
            offer(ray, "env", literals(REDIS_PASSWORD=password))  # For the clean-up Job.


def outlast_head(ray: Json, cluster: RayCluster) -> None:
    """Makes a worker wait for the next head, where Ray would give up after a minute."""
    if backend(cluster):
        offer(ray, "env", literals(RAY_gcs_rpc_server_reconnect_timeout_s="600"))


def _storage_namespace(cluster: RayCluster) -> str:
    options = cluster.spec.gcs_fault_tolerance_options
    named = options and options.external_storage_namespace
    return named or cluster.annotations.get(keys.STORAGE_NAMESPACE, cluster.uid)


def _credentials(cluster: RayCluster) -> Iterator[tuple[str, RedisCredential]]:
    options = cluster.spec.gcs_fault_tolerance_options
    if options and options.redis_username:
        yield "REDIS_USERNAME", options.redis_username
    if options and options.redis_password:
        yield "REDIS_PASSWORD", options.redis_password
