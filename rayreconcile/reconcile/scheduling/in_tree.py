"""Kubernetes' own gang scheduling: a Workload and a PodGroup, neither of which can be changed."""

from collections.abc import Sequence

from rayreconcile.actions import Action, Create, Delete
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, name_taken, remove_finalizer
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.scheduling.gang import Gang, asks_for_gang
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.gangs import PodGroup, Workload
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayJob

PROTECTION = "scheduling.k8s.io/podgroup-protection"
_TEMPLATE = "cluster"


class InTree(Scheduler):
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        if not _takes_part(gang):
            return Placement()
        group = {"podGroupName": _group_name(gang.owner)}
        return Placement(spec={"schedulerName": "default-scheduler", "schedulingGroup": group})

    def requires(self) -> Sequence[Resource]:
        return Workload.resource, PodGroup.resource

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        return () if isinstance(owner, RayJob) else ((Workload, owner.name), (PodGroup, _group_name(owner)))

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        owner = gang.owner
        if not _takes_part(gang):
            return Prerequisite(_dismantle(list(filter(owner.owns, existing))))
        if foreign := next((each for each in existing if not owner.owns(each)), None):
            return name_taken(owner, foreign, f"{foreign.resource.kind}NameCollision")
        members = sum(each.count for each in gang.pod_sets)
        stale = [each for each in existing if each.terminating or _min_count(each) != members]
        if stale:
            # A PodGroup is made from its Workload, and so goes with it.
            doomed = existing if any(isinstance(each, Workload) for each in stale) else stale
            return Prerequisite(_dismantle(doomed), "Waiting for the gang's PodGroup to be replaced")
        present = {each.resource for each in existing}
        return Prerequisite([each for each in _creates(owner, members) if each.resource not in present])


def _takes_part(gang: Gang) -> bool:
    fixed_cluster = isinstance(gang.owner, RayCluster) and not gang.autoscaling
    return fixed_cluster and bool(gang.pod_sets) and asks_for_gang(gang.owner)


def _group_name(owner: Object) -> str:
    return f"{owner.name}-{_TEMPLATE}"


def _min_count(stored: Object) -> int | None:
    assert isinstance(stored, Workload | PodGroup)
    templates = stored.spec.get("podGroupTemplates", ()) if isinstance(stored, Workload) else [stored.spec]
    counts = (each.get("schedulingPolicy", {}).get("gang", {}).get("minCount") for each in templates)
    return next(counts, None)


def _dismantle(objects: Sequence[Object]) -> list[Action]:
    """The PodGroup first, and the Workload once that has gone."""
    if not objects:
        return []
    first = next((each for each in objects if isinstance(each, PodGroup)), objects[0])
    # Kubernetes would keep the PodGroup for as long as a pod names it, and the running pods are to stay.
    delete = [] if first.terminating else [Delete(first.ref, subject=first.resource.kind)]
    return [*remove_finalizer(first, PROTECTION), *delete]


def _creates(owner: Object, members: int) -> list[Create]:
    def create(model: type[Object], name: str, **spec: object) -> Create:
        manifest = child_manifest(model, child_metadata(owner, name, {keys.CLUSTER: owner.name}), spec=spec)
        return Create(model.resource, manifest, subject=model.resource.kind)

    policy: Json = {"schedulingPolicy": {"gang": {"minCount": members}}}
    cluster = {"apiGroup": "ray.io", "kind": "RayCluster", "name": owner.name}
    origin = {"workload": {"workloadName": owner.name, "podGroupTemplateName": _TEMPLATE}}
    return [
        create(Workload, owner.name, controllerRef=cluster, podGroupTemplates=[{"name": _TEMPLATE} | policy]),
        create(PodGroup, _group_name(owner), podGroupTemplateRef=origin, **policy),
    ]
