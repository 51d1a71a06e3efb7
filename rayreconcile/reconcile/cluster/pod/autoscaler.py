"""The sidecar that runs Ray's autoscaler beside the head."""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import tls
from rayreconcile.reconcile.cluster.pod.auth import Authentication
from rayreconcile.reconcile.cluster.pod.sizes import sidecar_size
from rayreconcile.reconcile.cluster.spec import at_least
from rayreconcile.reconcile.containers import append, confine, fixed_size, from_fields, literals, shell
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import AutoscalerOptions, RayCluster, RayClusterSpec

CONTAINER = names.AUTOSCALER_CONTAINER
V2_SWITCH = "RAY_enable_autoscaler_v2"
START_VARIABLE = "KUBERAY_GEN_AUTOSCALER_START_CMD"
TAKES_GCS_ADDRESS = (2, 61)
KNOWS_RESTARTS = (2, 56)

CLUSTER_IDENTITY = {
    "RAY_CLUSTER_NAME": f"metadata.labels['{keys.CLUSTER}']",
    "RAY_CLUSTER_NAMESPACE": "metadata.namespace",
}
_START = (
    "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) --cluster-namespace $(RAY_CLUSTER_NAMESPACE)"
)
_REPLACED_BY_OPTIONS = ("image", "imagePullPolicy", "resources", "securityContext", "command", "args")


def version(cluster_spec: RayClusterSpec) -> str:
    """`v1` or `v2` if autoscaling is on and a version is asked for, else empty."""
    options = cluster_spec.autoscaler_options
    return options.version if options and cluster_spec.enable_in_tree_autoscaling else ""


def forbids_restarts(cluster_spec: RayClusterSpec) -> bool:
    """An older v2 tells nodes apart by pod, so a pod may run Ray only once."""
    return version(cluster_spec) == "v2" and not at_least(cluster_spec.ray_version, KNOWS_RESTARTS)


def account_name(cluster: RayCluster) -> str:
    return cluster.spec.head_group_spec.template.spec.service_account_name or names.short_name(cluster.name)


def add_sidecar(pod_spec: Json, cluster: RayCluster, settings: Settings) -> Json:
    ray, start = pod_spec["containers"][0], _START
    port = spec.gcs_port(cluster.spec)
    if port != spec.DEFAULT_GCS_PORT and at_least(cluster.spec.ray_version, TAKES_GCS_ADDRESS):
        start += f" --gcs-address 127.0.0.1:{port}"
    sidecar: Json = {
        "name": CONTAINER,
        "image": ray.get("image", ""),
        "imagePullPolicy": "IfNotPresent",
        "command": shell(settings),
        "args": [start],
        "resources": sidecar_size(fixed_size(cpu="500m", memory="512Mi"), cluster),
        "env": [
            *from_fields(**CLUSTER_IDENTITY, RAY_HEAD_POD_NAME="metadata.name"),
            *literals(KUBERAY_CRD_VER="v1", **{START_VARIABLE: start}),
        ],
    }
    Authentication(cluster, settings).wire(pod_spec, sidecar)
    tls.secure(pod_spec, sidecar, cluster, is_head=True)
    options = (cluster.spec.autoscaler_options or AutoscalerOptions()).to_wire()
    sidecar |= {
        field: options[field] for field in _REPLACED_BY_OPTIONS if options.get(field, "") not in ("", [])
    }
    confine(sidecar, ray.get("securityContext"))
    for field in ("env", "envFrom", "volumeMounts"):
        append(sidecar, field, options.get(field, ()))
    append(pod_spec, "containers", [sidecar])
    pod_spec["serviceAccountName"] = account_name(cluster)
    return sidecar
