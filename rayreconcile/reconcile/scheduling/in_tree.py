"""Kubernetes' own gang scheduling: a Workload and a PodGroup, in either version of their API."""

from collections.abc import Sequence

from rayreconcile.actions import Action, Create, Delete, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, name_taken, remove_finalizer
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.scheduling.gang import Gang, asks_for_gang
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.gangs import PodGroup, PriorityClass, ResizablePodGroup, ResizableWorkload, Workload
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayJob

PROTECTION = "scheduling.k8s.io/podgroup-protection"
_TEMPLATE = "cluster"


class InTree(Scheduler):
    """With the API `v1alpha2`, in which neither object can be changed."""

    _workload: type[Workload] = Workload
    _pod_group: type[PodGroup] = PodGroup

    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        if not self._members(gang):
            return Placement()
        group = {"podGroupName": _group_name(gang.owner)}
        return Placement(spec={"schedulerName": "default-scheduler", "schedulingGroup": group})

    def requires(self) -> Sequence[Resource]:
        return self._workload.resource, self._pod_group.resource

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        if isinstance(owner, RayJob):
            return ()
        return (self._workload, owner.name), (self._pod_group, _group_name(owner))

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        owner, members = gang.owner, self._members(gang)
        parts = [each for each in existing if isinstance(each, Workload | PodGroup)]
        if not members:
            return Prerequisite(_dismantle(list(filter(owner.owns, parts))))
        if foreign := next((each for each in parts if not owner.owns(each)), None):
            return name_taken(owner, foreign, f"{foreign.resource.kind}NameCollision")
        if stale := [each for each in parts if each.terminating or not self._can_hold(each, members)]:
            # A PodGroup is made from its Workload, and so goes with it.
            doomed = parts if any(isinstance(each, Workload) for each in stale) else stale
            return Prerequisite(_dismantle(doomed), "Waiting for the gang's PodGroup to be replaced")
        actions: list[Action] = []
        for model, name, spec in self._wanted(gang, existing):
            stored = next((each for each in parts if isinstance(each, model)), None)
            if stored is None:
                metadata = child_metadata(owner, name, {keys.CLUSTER: owner.name})
                manifest = child_manifest(model, metadata, spec=spec)
                actions.append(Create(model.resource, manifest, subject=model.resource.kind))
            elif _min_count(stored) != members:
                actions.append(_resize(stored, members))
        return Prerequisite(actions)

    def _members(self, gang: Gang) -> int:
        """The pods that must fit together. 0 if the owner takes no part."""
        return sum(each.count for each in gang.pod_sets) if _asks(gang.owner) and not gang.autoscaling else 0

    def _can_hold(self, stored: Workload | PodGroup, members: int) -> bool:
        return _min_count(stored) == members

    def _wanted(self, gang: Gang, existing: Sequence[Object]) -> list[tuple[type[Object], str, Json]]:
        owner = gang.owner
        terms: Json = {"schedulingPolicy": {"gang": {"minCount": self._members(gang)}}}
        terms |= self._priority(gang, existing)
        cluster = {"apiGroup": "ray.io", "kind": "RayCluster", "name": owner.name}
        workload = {"controllerRef": cluster, "podGroupTemplates": [{"name": _TEMPLATE, **terms}]}
        return [
            (self._workload, owner.name, workload),
            (self._pod_group, _group_name(owner), self._origin(owner) | terms),
        ]

    def _origin(self, owner: Object) -> Json:
        template = {"workloadName": owner.name, "podGroupTemplateName": _TEMPLATE}
        return {"podGroupTemplateRef": {"workload": template}}

    def _priority(self, gang: Gang, existing: Sequence[Object]) -> Json:
        return {}


class ResizableInTree(InTree):
    """With the API `v1alpha3`, in which a gang has a priority, and a size that can be edited."""

    _workload = ResizableWorkload
    _pod_group = ResizablePodGroup

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        if not (isinstance(owner, RayCluster) and _asks(owner)):
            return super().reads(owner)
        name = (owner.spec.head_group_spec.template.spec.model_extra or {}).get("priorityClassName")
        return [*super().reads(owner), *([(PriorityClass, name)] if name else [])]

    def _members(self, gang: Gang) -> int:
        """What the autoscaler adds is not waited for."""
        counts = (each.min_count if gang.autoscaling else each.count for each in gang.pod_sets)
        return sum(counts) if _asks(gang.owner) else 0

    def _can_hold(self, stored: Workload | PodGroup, members: int) -> bool:
        return _min_count(stored) is not None

    def _origin(self, owner: Object) -> Json:
        return {"workloadRef": {"workloadName": owner.name, "templateName": _TEMPLATE}}

    def _priority(self, gang: Gang, existing: Sequence[Object]) -> Json:
        """The scheduler places only pods whose priority and policy are those of their group."""
        head = gang.pod_sets[0].spec
        of_class = next((each.preemption_policy for each in existing if isinstance(each, PriorityClass)), "")
        fields = {
            "priorityClassName": head.get("priorityClassName"),
            "preemptionPolicy": head.get("preemptionPolicy") or of_class,
        }
        return {name: value for name, value in fields.items() if value}


VERSIONS = (ResizableInTree(), InTree())
"""The newest first."""


def _asks(owner: Object) -> bool:
    return isinstance(owner, RayCluster) and asks_for_gang(owner)


def _group_name(owner: Object) -> str:
    return f"{owner.name}-{_TEMPLATE}"


def _min_count(stored: Workload | PodGroup) -> int | None:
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


def _resize(stored: Workload | PodGroup, members: int) -> Patch:
    holder = "/spec/podGroupTemplates/0" if isinstance(stored, Workload) else "/spec"
    change = {"op": "replace", "path": f"{holder}/schedulingPolicy/gang/minCount", "value": members}
    return Patch(stored.ref, [change], subject=stored.resource.kind)
