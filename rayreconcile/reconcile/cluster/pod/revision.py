"""The revision of a group: a digest of what in the spec shapes its pods.

It is never taken from a built pod, so neither a new release of the operator nor its configuration
restarts anything.
"""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile_api.base import Json, Model
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec


def revision(cluster: RayCluster, group: GroupSpec) -> str:
    template = group.template.to_wire()
    for field in ("tolerations", "schedulingGates"):  # Kueue edits these.
        template.get("spec", {}).pop(field, None)
    shared = cluster.spec
    inputs = {
        "template": template,
        "rayStartParams": group.ray_start_params,
        "resources": group.resources,
        "labels": group.labels,
        "labelRefs": [each.to_wire() for each in group.label_refs]
        if isinstance(group, WorkerGroupSpec)
        else [],
        "rayVersion": shared.ray_version,
        "headService": spec.head_service_name(cluster),
        "port": spec.gcs_port(shared),
        "auth": _without(shared.auth_options),
        "faultTolerant": shared.gcs_fault_tolerance_options is not None,
        "history": _without(shared.history_server_options),
        "tls": bool(shared.tls_options and shared.tls_options.enabled),
    }
    if shared.enable_in_tree_autoscaling:
        options = _without(shared.autoscaler_options, "idleTimeoutSeconds", "upscalingMode")
        is_head_group = isinstance(group, HeadGroupSpec)
        inputs["autoscaler"] = options | {"on": True} if is_head_group else options.get("version")
    if isinstance(group, HeadGroupSpec) and (options_of_gcs := shared.gcs_fault_tolerance_options):
        claim = _without(options_of_gcs.storage, "size", "storageClassName", "accessModes", "deletionPolicy")
        inputs["gcs"] = _without(options_of_gcs, "backend", "activePassiveHeadOptions") | {"storage": claim}
    return fingerprint(inputs)


def join_terms(cluster: RayCluster) -> str:
    """A digest of what a worker must have in common with its head."""
    shared = cluster.spec
    tls = bool(shared.tls_options and shared.tls_options.enabled)
    return fingerprint([shared.ray_version, spec.gcs_port(shared), _without(shared.auth_options), tls])


def head_stamp(head_revision: str) -> dict[str, str]:
    return {
        keys.REVISION: head_revision,
        keys.RECREATE_HASH: head_revision,
        keys.OPERATOR_VERSION: keys.OUR_VERSION,
    }


def _without(options: Model | None, *fields: str) -> Json:
    return {key: value for key, value in options.to_wire().items() if key not in fields} if options else {}
