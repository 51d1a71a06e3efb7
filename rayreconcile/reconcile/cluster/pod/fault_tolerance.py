"""Keeps the head's state outside the head: in Redis, or in RocksDB on a volume."""

from collections.abc import Iterator
from typing import Literal

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.containers import append, literals, mount, offer
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile_api.base import Json
from rayreconcile_api.templates import EnvVar
from rayreconcile_api.v1 import GcsStorage, RayCluster, RedisCredential

VOLUME = "gcs-storage"
VOLUME_PATH = "/data/gcs"
CLEANUP_FINALIZER = "ray.io/gcs-ft-redis-cleanup-finalizer"
NAMESPACE_VARIABLE = "RAY_external_storage_namespace"
BLANK = "blank"
"""Stands for a storage namespace that is stated and empty, which can be shared like any other."""

_OUR_ANNOTATION = f"metadata.annotations['{keys.STORAGE_NAMESPACE}']"
_UNIQUE_FIELDS = ("metadata.uid", f"metadata.labels['{keys.CLUSTER}']")


def backend(cluster: RayCluster) -> Literal["redis", "rocksdb"] | None:
    if options := cluster.spec.gcs_fault_tolerance_options:
        return options.backend or "redis"
    return "redis" if cluster.annotations.get(keys.FAULT_TOLERANT, "").lower() == "true" else None


def storage(cluster: RayCluster) -> GcsStorage:
    options = cluster.spec.gcs_fault_tolerance_options
    return (options and options.storage) or GcsStorage()


def claim_name(cluster: RayCluster) -> str:
    return noted_storage(cluster) or storage(cluster).claim_name or own_storage(cluster)


def stated_storage(cluster: RayCluster) -> str:
    """The storage namespace or the claim that the spec names, and that another cluster could name too."""
    if backend(cluster) != "redis":
        return storage(cluster).claim_name if backend(cluster) else ""
    variable = stated_variable(cluster)
    if variable is None:
        named = named_namespace(cluster)
        return "" if named is None else named or BLANK
    if _field_of(variable) in _UNIQUE_FIELDS:
        return ""
    if variable.value_from:  # Only the pod learns the value, but the same source gives the same one.
        return f"valueFrom-{fingerprint(variable.value_from)[:8]}"
    return variable.value or BLANK


def own_storage(cluster: RayCluster) -> str:
    """What a cluster uses when another has the stated storage. It keeps the prefix, for Redis's ACLs."""
    if backend(cluster) == "rocksdb":
        return f"{cluster.name}-gcs-pvc"
    return f"{stated_storage(cluster)}-{cluster.namespace}-{cluster.name}"


def stated_variable(cluster: RayCluster) -> EnvVar | None:
    """The user's own definition, which outranks the option and the annotation."""
    variable = ray_container(cluster.spec.head_group_spec).variable(NAMESPACE_VARIABLE)
    return variable if variable and _field_of(variable) != _OUR_ANNOTATION else None


def named_namespace(cluster: RayCluster) -> str | None:
    options = cluster.spec.gcs_fault_tolerance_options
    named = options and options.external_storage_namespace
    return named or cluster.annotations.get(keys.STORAGE_NAMESPACE)


def storage_note(cluster: RayCluster, name: str) -> str | None:
    """It names the cluster, so that a copy of the manifest does not inherit the storage."""
    usual = cluster.uid if backend(cluster) == "redis" else own_storage(cluster)
    return _note_prefix(cluster) + name if name and (stated_storage(cluster) or name != usual) else None


def noted_storage(cluster: RayCluster) -> str:
    note, prefix = cluster.annotations.get(keys.STORAGE, ""), _note_prefix(cluster)
    return note.removeprefix(prefix) if note.startswith(prefix) else ""


def cleanup_seconds(cluster: RayCluster) -> int:
    """0 unless the annotation is there and well formed."""
    written = cluster.annotations.get(keys.REDIS_CLEANUP_TIMEOUT, "")
    return int(written) if written.isdecimal() and len(written) <= 9 else 0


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
        if _overruled(cluster):
            ray["env"] = [each for each in ray.get("env", ()) if each["name"] != NAMESPACE_VARIABLE]
        offer(ray, "env", literals(**{NAMESPACE_VARIABLE: _storage_namespace(cluster)}))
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
    if _overruled(cluster):
        return noted_storage(cluster)
    named = named_namespace(cluster)
    return cluster.uid if named is None else named


def _overruled(cluster: RayCluster) -> bool:
    return noted_storage(cluster) not in ("", stated_storage(cluster))


def _note_prefix(cluster: RayCluster) -> str:
    return f"{cluster.namespace}/{cluster.name}:{backend(cluster)}:"


def _field_of(variable: EnvVar) -> str:
    return str(((variable.value_from or {}).get("fieldRef") or {}).get("fieldPath", ""))


def _credentials(cluster: RayCluster) -> Iterator[tuple[str, RedisCredential]]:
    options = cluster.spec.gcs_fault_tolerance_options
    if options and options.redis_username:
        yield "REDIS_USERNAME", options.redis_username
    if options and options.redis_password:
        yield "REDIS_PASSWORD", options.redis_password
