"""Carries a cluster's authentication mode up to its owner, and down again to the owner's next cluster."""

from rayreconcile.actions import Action
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.pod.auth import AuthMode
from rayreconcile.reconcile.ownership import annotation_room, patch_metadata
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayJob


def mode_for_successor(cluster: RayCluster, pods: Members, settings: Settings) -> AuthMode | None:
    """That of an inherited cluster, or of one that was made under another `--default-auth-mode`."""
    if kept := auth.mode_to_keep(cluster, pods, settings):
        return kept
    running = auth.auth_mode(cluster, settings)
    if running not in ("token", "disabled") or auth.stated_mode(cluster.spec, settings):
        return None
    return None if running == auth.mode_for_new_cluster(cluster.spec, settings) else running


def mode_after_run(job: RayJob, cluster: RayCluster, pods: Members, settings: Settings) -> AuthMode | None:
    """As `mode_for_successor`. We state `token` on a sidecar's cluster ourselves, so there the job counts."""
    asked, stated = job.spec.ray_cluster_spec, auth.stated_mode(cluster.spec, settings)
    if asked and stated == "token" and job.spec.submission_mode == "SidecarMode":
        spec = cluster.spec.model_copy(update={"auth_options": asked.auth_options})
        cluster = cluster.model_copy(update={"spec": spec})
    return mode_for_successor(cluster, pods, settings)


def keep_mode(
    owner: Object, spec: RayClusterSpec | None, found: AuthMode | None, settings: Settings, *, lane: str = ""
) -> list[Action]:
    """`found` is what the owner's child has. A mode that `spec` states ends the note for good."""
    kept = auth.kept_mode(owner)
    if spec is None or not (found or kept):
        return []
    wanted = None if auth.stated_mode(spec, settings) else found or kept
    size = len(keys.KEPT_AUTH_MODE + wanted) if wanted else 0
    if wanted == kept or size > annotation_room(owner, replacing=[keys.KEPT_AUTH_MODE]):
        return []
    return [patch_metadata(owner, {"annotations": {keys.KEPT_AUTH_MODE: wanted}}, lane=lane)]


def mode_note(mode: AuthMode | None) -> dict[str, str]:
    """The annotation by which a new child gets that mode."""
    return {keys.KEPT_AUTH_MODE: mode} if mode else {}
