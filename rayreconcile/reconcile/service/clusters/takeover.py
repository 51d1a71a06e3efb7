"""Takes over the clusters that KubeRay made, or that a restore left without an owner."""

from rayreconcile.actions import Action
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service import spec
from rayreconcile.reconcile.service.clusters import edits
from rayreconcile.reconcile.service.clusters.revisions import revision
from rayreconcile.reconcile.service.clusters.roles import Roles
from rayreconcile.reconcile.service.notes import adopt, annotate, as_note
from rayreconcile.reconcile.service.status import VALIDATION_FAILED, ready_reason
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.v1 import RayCluster, RayService


def take_over(service: RayService, roles: Roles, settings: Settings) -> list[Action]:
    """Needs a pass of its own, because the next status write destroys the evidence that it goes by."""
    patches: list[Action] = []
    for cluster in (view.cluster for view in roles.clusters):
        if cluster.controller is None:
            patches += adopt(cluster, service.as_owner(), lane=Lane.of_object(cluster.name))
        if keys.CLUSTER_REVISION not in cluster.annotations:
            # KubeRay's hash cannot be reproduced, so its annotations stay as they are, for a way back.
            vouched = _vouched_for(service, roles, settings) == cluster.name
            source = service.spec.ray_cluster_config if vouched else cluster.spec
            notes = {
                keys.CLUSTER_REVISION: revision(source),
                keys.PASSED_ON: as_note(_baseline(service, cluster)),
            }
            patches.append(annotate(cluster, notes))
    return patches


def _vouched_for(service: RayService, roles: Roles, settings: Settings) -> str:
    """The cluster that KubeRay found to match this very spec, whatever webhooks have made of it since."""
    status = service.status
    judged = status.observed_generation == service.metadata.generation
    if not judged or ready_reason(service) == VALIDATION_FAILED or roles.rolling_back:
        return ""
    newest = status.pending_service_status.ray_cluster_name or status.active_service_status.ray_cluster_name
    return newest if spec.may_replace(service, settings) else ""


def _baseline(service: RayService, cluster: RayCluster) -> dict[str, str]:
    """Edits that KubeRay ignored do not suddenly rescale or stop a cluster, unless Kueue waits for that."""
    config = service.spec.ray_cluster_config
    suspension = config if config.suspend and keys.KUEUE_QUEUE not in service.labels else cluster.spec
    return edits.digests(config) | {"suspend": edits.digests(suspension)["suspend"]}
