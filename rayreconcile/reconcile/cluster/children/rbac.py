"""The ServiceAccount, Role and RoleBinding of Ray's autoscaler."""

from rayreconcile.actions import Action, Create, Delete, Patch
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod.autoscaler import account_name
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Role, RoleBinding, ServiceAccount
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster

_ON_PODS: list[Json] = [
    {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list", "watch", "patch"]},
    {"apiGroups": [""], "resources": ["pods/resize"], "verbs": ["patch"]},
]
_ON_CLUSTERS: Json = {"apiGroups": ["ray.io"], "resources": ["rayclusters"]}


def lacks_named_account(cluster: RayCluster, observed: ClusterState) -> bool:
    named = cluster.spec.head_group_spec.template.spec.service_account_name
    return cluster.spec.enable_in_tree_autoscaling and bool(named) and observed.service_account is None


def ensure_permissions(cluster: RayCluster, observed: ClusterState, *, head_running: bool) -> list[Action]:
    if not cluster.spec.enable_in_tree_autoscaling or lacks_named_account(cluster, observed):
        return []
    account = [] if observed.service_account else [_create(cluster, ServiceAccount)]
    binding = _ensure_binding(cluster, observed.role_binding, head_running=head_running)
    return [*account, *_ensure_role(cluster, observed.role), *binding]


def _rules(cluster: RayCluster) -> list[Json]:
    options = cluster.spec.idle_termination_options
    own = _ON_CLUSTERS | {"resourceNames": [cluster.name]}
    # A manifest for KubeRay v1.7.0 may count on reaching other clusters. These options came in v1.8.0.
    scaling = (own if options else _ON_CLUSTERS) | {"verbs": ["get", "patch"]}
    deletion = [own | {"verbs": ["delete"]}] if options and options.policy == "Delete" else []
    return [*_ON_PODS, scaling, *deletion]


def _covers(present: Json, wanted: Json, cluster: RayCluster) -> bool:
    """The autoscaler needs no cluster but its own, so a rule that is limited to that one is not widened."""
    named = present.get("resourceNames")
    if named and not (wanted["resources"] == _ON_CLUSTERS["resources"] and cluster.name in named):
        return False
    return all(set(wanted[key]) <= set(present.get(key) or ()) for key in ("apiGroups", "resources", "verbs"))


def _ensure_role(cluster: RayCluster, role: Role | None) -> list[Action]:
    if role is None:
        return [_create(cluster, Role, rules=_rules(cluster))]
    present = role.rules or []
    missing = [rule for rule in _rules(cluster) if not any(_covers(each, rule, cluster) for each in present)]
    if not missing or not cluster.owns(role):
        return []
    version = role.metadata.resource_version
    return [
        Patch(
            role.ref, {"rules": present + missing}, resource_version=version, lane=Lane.of_object(role.name)
        )
    ]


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
