"""The rules of a cluster's optional features."""

import re
from collections.abc import Iterable, Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import collector, fault_tolerance, tls
from rayreconcile.reconcile.cluster.pod.auth import TOKENS_SUPPORTED
from rayreconcile.reconcile.cluster.spec import at_least
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.templates import EnvVar, VolumeMount
from rayreconcile_api.v1 import GcsFaultToleranceOptions, RayCluster, RayClusterSpec

_DNS_1123_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_COLLECTOR_VARIABLES = (
    *("POD_IP", "FQ_RAY_IP", "RAY_CLUSTER_NAME", "RAY_CLUSTER_NAMESPACE"),
    *("RAY_ROLE", "OWNER_KIND", "OWNER_NAME", "EVENTS_PORT"),
)
_BACKEND_VARIABLES = {
    "GCS": ("GCS_BUCKET",),
    "S3": ("S3_REGION",),
    "ALIYUNOSS": ("OSS_BUCKET", "OSS_ENDPOINT", "OSS_REGION"),
}
_AZURE_VARIABLE = {
    "connection_string": "AZURE_STORAGE_CONNECTION_STRING",
    "workload_identity": "AZURE_STORAGE_ACCOUNT_URL",
    "default": "AZURE_STORAGE_ACCOUNT_URL",
}


def faults(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    yield from _fault_tolerance(cluster, settings)
    yield from _auth(cluster.spec)
    yield from _collector(cluster.spec, settings)
    yield from _network_policy(cluster.spec, settings)
    yield from _tls(cluster.spec, settings)


def _fault_tolerance(cluster: RayCluster, settings: Settings) -> Iterator[str]:
    head, options = cluster.spec.head_group_spec, cluster.spec.gcs_fault_tolerance_options
    ray = spec.ray_container(head)
    if ray.variable("RAY_REDIS_ADDRESS") and not fault_tolerance.backend(cluster):
        yield "headGroupSpec sets RAY_REDIS_ADDRESS without fault tolerance: use gcsFaultToleranceOptions"
    if head.ray_start_params.get("redis-username") or ray.variable("REDIS_USERNAME"):
        yield "headGroupSpec sets a Redis user name: use gcsFaultToleranceOptions.redisUsername"
    if options is None:
        return
    for annotation in (keys.FAULT_TOLERANT, keys.STORAGE_NAMESPACE):
        if cluster.annotations.get(annotation):
            yield f"gcsFaultToleranceOptions cannot be used with the annotation {annotation}"
    if head.ray_start_params.get("redis-password"):
        yield "headGroupSpec.rayStartParams.redis-password cannot be used with gcsFaultToleranceOptions"
    yield from _reserved(
        "headGroupSpec", ray.env, ("REDIS_PASSWORD", "RAY_REDIS_ADDRESS"), "gcsFaultToleranceOptions"
    )
    yield from _active_passive(options, settings)
    if options.backend == "rocksdb":
        yield from _rocksdb(cluster, options, settings)
    elif options.storage:
        yield "gcsFaultToleranceOptions.storage is for the rocksdb backend only"


def _active_passive(options: GcsFaultToleranceOptions, settings: Settings) -> Iterator[str]:
    where, standby = "gcsFaultToleranceOptions.activePassiveHeadOptions", options.active_passive_head_options
    if standby is None or not standby.enabled:
        return
    if not settings.gates.gcs_fault_tolerance_active_passive_head:
        yield f"{where} needs the feature gate GCSFaultToleranceActivePassiveHead"
    if options.backend == "rocksdb":
        yield f"{where} is for the redis backend only"


def _rocksdb(cluster: RayCluster, options: GcsFaultToleranceOptions, settings: Settings) -> Iterator[str]:
    if not settings.gates.gcs_fault_tolerance_embedded_storage:
        yield "gcsFaultToleranceOptions.backend rocksdb needs the gate GCSFaultToleranceEmbeddedStorage"
    given = options.to_wire()
    for field in ("redisAddress", "redisUsername", "redisPassword", "externalStorageNamespace"):
        if given.get(field, "") != "":
            yield f"gcsFaultToleranceOptions.{field} is for the redis backend only"
    storage = fault_tolerance.storage(cluster)
    if storage.claim_name and (
        storage.size or storage.storage_class_name is not None or storage.access_modes
    ):
        yield "gcsFaultToleranceOptions.storage.claimName excludes size, storageClassName and accessModes"
    head = cluster.spec.head_group_spec
    ray, feature = spec.ray_container(head), "the rocksdb backend"
    yield from _reserved("headGroupSpec", ray.env, ("RAY_gcs_storage", "RAY_gcs_storage_path"), feature)
    volume_taken = any(each.get("name") == fault_tolerance.VOLUME for each in head.template.spec.volumes)
    if volume_taken or _mounts(ray.volume_mounts, fault_tolerance.VOLUME, fault_tolerance.VOLUME_PATH):
        yield f"headGroupSpec uses the volume name gcs-storage or the path /data/gcs, which {feature} needs"


def _auth(cluster_spec: RayClusterSpec) -> Iterator[str]:
    if (options := cluster_spec.auth_options) is None:
        return
    if options.mode == "token" and not at_least(cluster_spec.ray_version, TOKENS_SUPPORTED):
        yield "authOptions.mode token needs a rayVersion of 2.52.0 or later"
    if options.enable_k8s_token_auth:
        if options.mode != "token" or not at_least(cluster_spec.ray_version, (2, 55)):
            yield "authOptions.enableK8sTokenAuth needs mode token and a rayVersion of 2.55.0 or later"
        if options.secret_name:
            yield "authOptions.enableK8sTokenAuth cannot be used with secretName"


def _collector(cluster_spec: RayClusterSpec, settings: Settings) -> Iterator[str]:
    if cluster_spec.history_server_options is None:
        return
    where, options = (
        "historyServerOptions.collectorOptions",
        cluster_spec.history_server_options.collector_options,
    )
    if not settings.gates.ray_cluster_history_server:
        yield "historyServerOptions needs the feature gate RayClusterHistoryServer"
    if options is None:
        yield f"{where} is missing"
    for name, group in spec.groups(cluster_spec):
        if any(each.name == collector.CONTAINER for each in group.template.spec.containers):
            yield f"historyServerOptions adds the container {collector.CONTAINER}, which {name} already has"
    if options:
        yield from _reserved(where, options.env, _COLLECTOR_VARIABLES, "the operator")
        yield from (f"{where}.env lacks {missing}" for missing in _missing_for_backend(options.env))


def _missing_for_backend(env: Iterable[EnvVar]) -> Iterator[str]:
    values = {each.name: each.value for each in env if each.value or each.value_from}
    backend = values.get("STORAGE_BACKEND", "").upper()
    if not backend:
        yield "a literal STORAGE_BACKEND"
    yield from (name for name in _BACKEND_VARIABLES.get(backend, ()) if name not in values)
    if backend == "AZUREBLOB":
        required = _AZURE_VARIABLE.get(values.get("AZURE_STORAGE_AUTH_MODE", "").lower())
        choices = [required] if required else sorted(set(_AZURE_VARIABLE.values()))
        if values.keys().isdisjoint(choices):
            yield " or ".join(choices)


def _network_policy(cluster_spec: RayClusterSpec, settings: Settings) -> Iterator[str]:
    if (policy := cluster_spec.network_policy) is None:
        return
    if not settings.gates.ray_cluster_network_policy:
        yield "networkPolicy needs the feature gate RayClusterNetworkPolicy"
    rule_sets = [each for each in (policy.head, policy.worker, *policy.worker_groups) if each]
    if policy.mode == "DenyAllEgress" and any(each.ingress_rules for each in rule_sets):
        yield "networkPolicy has ingressRules, but mode DenyAllEgress leaves ingress open"
    if policy.mode == "DenyAllIngress" and any(each.egress_rules for each in rule_sets):
        yield "networkPolicy has egressRules, but mode DenyAllIngress leaves egress open"
    known = dict.fromkeys(group.group_name for group in cluster_spec.worker_group_specs)
    for name in known:
        if not _DNS_1123_LABEL.fullmatch(name):
            yield f"workerGroupSpecs[{name}].groupName must be a DNS label to be used with networkPolicy"
    for entry in policy.worker_groups:
        if entry.group_name not in known:
            yield f"networkPolicy.workerGroups names {entry.group_name}, which is not a worker group"


def _tls(cluster_spec: RayClusterSpec, settings: Settings) -> Iterator[str]:
    if cluster_spec.tls_options and not settings.gates.ray_cluster_mtls:
        yield "tlsOptions needs the feature gate RayClusterMTLS"
    if not (cluster_spec.tls_options and cluster_spec.tls_options.enabled):
        return
    if not settings.cert_manager:
        yield "tlsOptions.enabled needs cert-manager, which was not installed when the operator started"
    containers = {name: spec.ray_container(group) for name, group in spec.groups(cluster_spec)}
    for where, container in (*containers.items(), ("autoscalerOptions", cluster_spec.autoscaler_options)):
        if container is None:
            continue
        yield from _reserved(where, container.env, tuple(tls.VARIABLES), "tlsOptions")
        if _mounts(container.volume_mounts, tls.VOLUME, tls.DIRECTORY):
            yield f"{where} mounts ray-tls or the path /etc/ray/tls, which tlsOptions needs"


def _reserved(where: str, env: Iterable[EnvVar], reserved: tuple[str, ...], by: str) -> Iterator[str]:
    return (f"{where} sets {each.name}, which {by} provides" for each in env if each.name in reserved)


def _mounts(mounts: Iterable[VolumeMount], name: str, path: str) -> bool:
    return any(each.name == name or each.mount_path == path for each in mounts)
