"""Sorts the objects of a live namespace by the Ray resource that they belong to."""

from collections import defaultdict

from rayreconcile.controllers import watches
from rayreconcile.plan.reading import Source
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.disruption import PodDisruptionBudget
from rayreconcile_api.kubernetes import Job, Pod, Service
from rayreconcile_api.security import Certificate, NetworkPolicy
from rayreconcile_api.v1 import RayCluster


class Descendants:
    """Lists the kinds that the operator finds by owner or label. The rest is read by name."""

    def __init__(self, source: Source, namespace: str, settings: Settings) -> None:
        self._source = source
        selectors = {RayCluster.resource: "", Service.resource: "", Job.resource: ""}
        selectors[Pod.resource] = watches.PODS.selector
        selectors[PodDisruptionBudget.resource] = keys.CLUSTER
        if settings.gates.ray_cluster_network_policy:
            selectors[NetworkPolicy.resource] = keys.CLUSTER
        if settings.gates.ray_cluster_mtls:
            selectors[Certificate.resource] = keys.CLUSTER
        self._whole: dict[Resource, dict[str, Json]] = {}
        self._children: dict[str, list[Json]] = defaultdict(list)
        for resource, selector in selectors.items():
            listed = _listed(source, resource, namespace, selector)
            if not selector:
                self._whole[resource] = {each["metadata"]["name"]: each for each in listed}
            for each in listed:
                for parent in _parents(each):
                    self._children[parent].append(each)

    def of(self, root: Json) -> list[Json]:
        """The resource and all that descends from it, owners first."""
        family = {root["metadata"]["uid"]: root}
        queue = [root]
        for member in queue:
            metadata = member["metadata"]
            for key in (metadata["uid"], f"{member['kind']}/{metadata['name']}"):
                fresh = [
                    each for each in self._children.get(key, ()) if each["metadata"]["uid"] not in family
                ]
                family |= {each["metadata"]["uid"]: each for each in fresh}
                queue += fresh
        return queue

    def lookup(self, resource: Resource, namespace: str, name: str) -> Json | None:
        if resource in self._whole:
            return self._whole[resource].get(name)
        return self._source.get(resource, namespace, name)


def _listed(source: Source, resource: Resource, namespace: str, selector: str) -> list[Json]:
    try:
        return source.list(resource, namespace, selector)
    except ApiError as error:
        if error.code == 403 and resource == PodDisruptionBudget.resource:  # Few clusters have any.
            return []
        raise


def _parents(child: Json) -> set[str]:
    """By UID, and by label for an orphan that the operator would adopt."""
    labels, owners = child["metadata"].get("labels", {}), child["metadata"].get("ownerReferences", ())
    if child["kind"] == "RayCluster":
        labelled = f"{labels.get(keys.ORIGIN_KIND)}/{labels.get(keys.ORIGIN_NAME)}"
    else:
        labelled = f"RayCluster/{labels.get(keys.CLUSTER)}"
    return {labelled, *(owner["uid"] for owner in owners)}
