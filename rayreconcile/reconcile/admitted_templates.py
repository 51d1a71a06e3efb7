"""Worker templates that have lost what Kueue added when it admitted their object.

A client-side apply replaces the list of worker groups whole, whatever it edits, and Kueue does not notice.
Pods made from such a template would leave the flavor that holds their quota.
"""

from typing import TYPE_CHECKING

from rayreconcile.reconcile import annotations as keys
from rayreconcile_api.base import Json
from rayreconcile_api.templates import PodTemplate
from rayreconcile_api.v1 import RayCluster, RayService

if TYPE_CHECKING:  # That package imports this module.
    from rayreconcile.reconcile.cluster.members import Members

_ADDED_PREFIXES = ("kueue.x-k8s.io/", "autoscaling.x-k8s.io/")
"""Of the labels and annotations that Kueue adds. The second is for a ProvisioningRequest."""


def stripped_groups(cluster: RayCluster, pods: "Members") -> set[str]:
    """A pod does not tell which of its node labels are the flavor's, so these groups are left as they are."""
    return {
        group.group_name
        for group in (cluster.spec.worker_group_specs if keys.KUEUE_QUEUE in cluster.labels else ())
        if not _is_admitted(group.template)
        and any(keys.KUEUE_POD_SET in pod.labels for pod in pods.workers.get(group.group_name, ()))
    }


def as_admitted(service: RayService, cluster: RayCluster) -> RayService:
    """The service with Kueue's additions as its cluster still has them. That is never written back."""
    config = service.spec.ray_cluster_config
    if keys.KUEUE_QUEUE not in service.labels or config.suspend:
        return service
    live = {group.group_name: group.template for group in cluster.spec.worker_group_specs}
    workers = tuple(
        group.model_copy(update={"template": _restored(group.template, live[group.group_name])})
        if _is_admitted(live.get(group.group_name, group.template)) and not _is_admitted(group.template)
        else group
        for group in config.worker_group_specs
    )
    if workers == config.worker_group_specs:
        return service
    config = config.model_copy(update={"worker_group_specs": workers})
    return service.model_copy(update={"spec": service.spec.model_copy(update={"ray_cluster_config": config})})


def _is_admitted(template: PodTemplate) -> bool:
    return keys.KUEUE_POD_SET in template.metadata.labels


def _restored(stripped: PodTemplate, admitted: PodTemplate) -> PodTemplate:
    own, live = stripped.to_wire(), admitted.to_wire()
    metadata: Json = own.setdefault("metadata", {})
    for field in ("labels", "annotations"):
        added = {k: v for k, v in live["metadata"].get(field, {}).items() if k.startswith(_ADDED_PREFIXES)}
        metadata[field] = added | metadata.get(field, {})
    pod, live_pod = own.setdefault("spec", {}), live.get("spec", {})
    pod["nodeSelector"] = (live_pod.get("nodeSelector") or {}) | (pod.get("nodeSelector") or {})
    for field in ("tolerations", "schedulingGates"):
        stated = pod.get(field) or []
        pod[field] = stated + [each for each in live_pod.get(field) or () if each not in stated]
    return PodTemplate.model_validate(own)
