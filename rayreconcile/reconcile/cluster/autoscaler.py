"""Ray's autoscaler: its sidecar on the head, and the permissions it needs."""

from rayreconcile.actions import Action, Create, Delete, Patch
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec, tls
from rayreconcile.reconcile.cluster.auth import Authentication
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.containers import append, fixed_size, from_fields, literals, shell
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.settings import Settings
from rayreconcile.reconcile.versions import at_least
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Role, RoleBinding, ServiceAccount
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import AutoscalerOptions, RayCluster, RayClusterSpec

CONTAINER = "autoscaler"
V2_SWITCH = "RAY_enable_autoscaler_v2"
START_VARIABLE = "KUBERAY_GEN_AUTOSCALER_START_CMD"
TAKES_GCS_ADDRESS = (2, 61)

CLUSTER_IDENTITY = {
    "RAY_CLUSTER_NAME": f"metadata.labels['{names.CLUSTER}']",
    "RAY_CLUSTER_NAMESPACE": "metadata.namespace",
}
_START = (
    "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) --cluster-namespace $(RAY_CLUSTER_NAMESPACE)"
)
_REPLACED_BY_OPTIONS = ("image", "imagePullPolicy", "resources", "securityContext", "command", "args")
_RULES: list[Json] = [
    {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list", "watch", "patch"]},
    {"apiGroups": [""], "resources": ["pods/resize"], "verbs": ["patch"]},
    {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "patch"]},
]


def version(cluster_spec: RayClusterSpec) -> str:
    """`v1` or `v2` if autoscaling is on and a version is asked for, else empty."""
    options = cluster_spec.autoscaler_options
    return options.version if options and cluster_spec.enable_in_tree_autoscaling else ""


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
        "resources": fixed_size(cpu="500m", memory="512Mi"),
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
    for field in ("env", "envFrom", "volumeMounts"):
        append(sidecar, field, options.get(field, ()))
    append(pod_spec, "containers", [sidecar])
    pod_spec["serviceAccountName"] = account_name(cluster)
    return sidecar


def lacks_named_account(cluster: RayCluster, observed: ClusterState) -> bool:
    named = cluster.spec.head_group_spec.template.spec.service_account_name
    return cluster.spec.enable_in_tree_autoscaling and bool(named) and observed.service_account is None


def ensure_permissions(cluster: RayCluster, observed: ClusterState, *, head_running: bool) -> list[Action]:
    if not cluster.spec.enable_in_tree_autoscaling or lacks_named_account(cluster, observed):
        return []
    account = [] if observed.service_account else [_create(cluster, ServiceAccount)]
    binding = _ensure_binding(cluster, observed.role_binding, head_running=head_running)
    return [*account, *_ensure_role(cluster, observed.role), *binding]


def _ensure_role(cluster: RayCluster, role: Role | None) -> list[Action]:
    if role is None:
        return [_create(cluster, Role, rules=_RULES)]
    present = role.rules or []
    missing = [rule for rule in _RULES if rule not in present]
    if not missing or not cluster.owns(role):
        return []
    version = role.metadata.resource_version
    return [Patch(role.ref, {"rules": present + missing}, resource_version=version, lane="role")]


def _ensure_binding(cluster: RayCluster, binding: RoleBinding | None, *, head_running: bool) -> list[Action]:
    account = {"kind": "ServiceAccount", "name": account_name(cluster), "namespace": cluster.namespace}
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": names.short_name(cluster.name)}
    create = _create(cluster, RoleBinding, subjects=[account], roleRef=role)
    if binding is None:
        return [create]
    # A running head still uses the account that it started with.
    if account in binding.subjects or head_running or not cluster.owns(binding):
        return []
    return [Delete(binding.ref), create]  # The operator's role cannot update bindings.


def _create(cluster: RayCluster, model: type[Object], **fields: object) -> Create:
    metadata = child_metadata(cluster, names.short_name(cluster.name), spec.common_labels(cluster))
    return Create(model.resource, child_manifest(model, metadata, **fields), subject=model.resource.kind)
