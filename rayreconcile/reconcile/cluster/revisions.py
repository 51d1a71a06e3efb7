"""Tells which pods predate an edit, and replaces them all under the `Recreate` strategy.

A revision covers only what in the spec shapes a group's pods. It is never taken from a built pod, so
neither a new release of the operator nor its configuration restarts anything.
"""

from collections.abc import Mapping

from rayreconcile.actions import Action, Delete, Patch
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.auth import AUTH_MODE, AuthMode
from rayreconcile.reconcile.cluster.members import Members, group_of, is_head
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile_api.base import Json, Model
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster
from rayreconcile_api.v1.cluster import GroupSpec

REVISION = "rayreconcile/revision"
TOLERATED = "rayreconcile/tolerated-revisions"
KUBERAY_HASH = "ray.io/upgrade-strategy-recreate-hash"
STAMPS_PER_PASS = 100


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
        inputs["gcs"] = _without(options_of_gcs, "backend") | {"storage": claim}
    return fingerprint(inputs)


def head_stamp(head_revision: str) -> dict[str, str]:
    return {REVISION: head_revision, KUBERAY_HASH: head_revision, names.OPERATOR_VERSION: names.OUR_VERSION}


def outdated(pods: Members, revisions: Mapping[str, str]) -> list[Pod]:
    """Pods of a removed group, and pods that are not stamped yet, are not outdated."""
    if pods.inherited:
        return []
    current = ((pod, revisions.get(group_of(pod))) for pod in pods.live)
    return [pod for pod, latest in current if latest and pod.annotations.get(REVISION, latest) != latest]


def stamp_inherited(pods: Members, revisions: Mapping[str, str], mode: AuthMode) -> list[Action]:
    """Takes the pods that KubeRay ran to be current, so that only later edits count against them."""
    patches: list[Action] = []
    # The head goes last, because its stamp says that the workers' can be believed.
    for pod in sorted(pods.live, key=is_head):
        kept = None if pods.inherited else pod.annotations.get(REVISION)
        if latest := kept or revisions.get(group_of(pod)):
            stamp = {REVISION: latest}
            if is_head(pod):
                stamp = head_stamp(latest) | {AUTH_MODE: pod.annotations.get(AUTH_MODE, mode)}
            if not stamp.items() <= pod.annotations.items():
                patches.append(Patch(pod.ref, {"metadata": {"annotations": stamp}}, lane="stamps"))
    return patches[:STAMPS_PER_PASS]


def to_tolerate(cluster: RayCluster, stale: list[Pod], revisions: Mapping[str, str]) -> str | None:
    """Notes the edits made without `Recreate`, so that switching it on does not restart for them."""
    pending = {revisions[group_of(pod)] for pod in stale}
    return ",".join(sorted(pending & _tolerated(cluster) if _recreates(cluster) else pending)) or None


def recreate(cluster: RayCluster, pods: Members, revisions: Mapping[str, str]) -> list[Action]:
    if not _recreates(cluster):
        return []
    tolerated = _tolerated(cluster)
    causes = {pod.name for pod in outdated(pods, revisions) if revisions[group_of(pod)] not in tolerated}
    if not causes:
        return []
    # The causes go last, so that whatever interrupts the deletions, the next pass still has its reason.
    ordered = sorted(pods.live, key=lambda pod: pod.name in causes)
    return [Delete(pod.ref, subject="Pod", reason="the spec changed under Recreate") for pod in ordered]


def _recreates(cluster: RayCluster) -> bool:
    return cluster.spec.upgrade_strategy is not None and cluster.spec.upgrade_strategy.type == "Recreate"


def _tolerated(cluster: RayCluster) -> set[str]:
    return set(cluster.annotations.get(TOLERATED, "").split(","))


def _without(options: Model | None, *fields: str) -> Json:
    return {key: value for key, value in options.to_wire().items() if key not in fields} if options else {}
