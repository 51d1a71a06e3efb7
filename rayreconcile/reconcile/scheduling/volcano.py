"""Volcano: one PodGroup for each cluster or job, which follows its size."""

from collections.abc import Sequence

from rayreconcile.actions import Action, Create, Patch, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import (
    child_manifest,
    child_metadata,
    inheritable,
    is_foreign,
    name_taken,
)
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.resources import Resources, total
from rayreconcile.reconcile.scheduling.gang import Gang, as_text
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler, copied_labels
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.gangs import VolcanoPodGroup
from rayreconcile_api.meta import Object
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1 import RayCluster, RayJob

_LABEL_OF = {"queue": keys.VOLCANO_QUEUE, "priorityClassName": keys.PRIORITY_CLASS}


class Volcano(Scheduler):
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        group = _group_name(gang.owner)
        return Placement(
            labels=copied_labels(gang.owner, keys.VOLCANO_QUEUE, keys.PRIORITY_CLASS),
            annotations={keys.VOLCANO_POD_GROUP: group, keys.VOLCANO_TASK: pod_set},
            spec={"schedulerName": "volcano"},
        )

    def requires(self) -> Sequence[Resource]:
        return (VolcanoPodGroup.resource,)

    def refuses(self, job: RayJob, /) -> str:
        if job.spec.cluster_selector:
            return "Volcano cannot schedule a job on an existing cluster: remove clusterSelector"
        return ""

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        return () if _job_of(owner) else ((VolcanoPodGroup, _group_name(owner)),)

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        if _job_of(gang.owner):
            return Prerequisite()
        group = next((each for each in existing if isinstance(each, VolcanoPodGroup)), None)
        if group is None:
            return _create(gang) if gang.pod_sets or isinstance(gang.owner, RayJob) else Prerequisite()
        if is_foreign(gang.owner, group):
            return name_taken(gang.owner, group, "PodGroupNameCollision") if gang.pod_sets else Prerequisite()
        if group.terminating:
            return Prerequisite(waiting_for=f"Waiting for the deleted PodGroup {group.name} to go")
        return Prerequisite(_update(gang, group))


def _job_of(owner: RayCluster | RayJob) -> str:
    """The job whose PodGroup a cluster's pods join."""
    of_job = isinstance(owner, RayCluster) and owner.labels.get(keys.ORIGIN_KIND) == "RayJob"
    return owner.labels.get(keys.ORIGIN_NAME, "") if of_job else ""


def _group_name(owner: RayCluster | RayJob) -> str:
    return f"ray-{_job_of(owner) or owner.name}-pg"


def _size(gang: Gang) -> tuple[int, Resources]:
    parts = [(each.resources, each.min_count if gang.autoscaling else each.count) for each in gang.pod_sets]
    submitter = [(gang.submitter.resources, 1)] if gang.submitter else []
    return sum(count for _, count in parts), total(parts + submitter)


def _labelled_fields(owner: Object) -> dict[str, str]:
    return {field: owner.labels[label] for field, label in _LABEL_OF.items() if owner.labels.get(label)}


def _create(gang: Gang) -> Prerequisite:
    owner, (members, resources), fields = gang.owner, _size(gang), _labelled_fields(gang.owner)
    spec: Json = {"minMember": members, "minResources": as_text(resources), **fields}
    if keys.VOLCANO_TOPOLOGY_MODE in owner.labels:
        spec["networkTopology"] = {"mode": owner.labels[keys.VOLCANO_TOPOLOGY_MODE]}
        if (tier := owner.labels.get(keys.VOLCANO_HIGHEST_TIER)) is not None:
            if not tier.isdecimal():
                message = f"The label {keys.VOLCANO_HIGHEST_TIER} is {tier!r}, and must be a whole number"
                return Prerequisite([RecordEvent("Warning", "FailedToCreatePodGroup", message)], message)
            spec["networkTopology"]["highestTierAllowed"] = int(tier)
    annotations = inheritable(owner.annotations) | (
        {keys.FIELDS_FROM_LABELS: ",".join(fields)} if fields else {}
    )
    metadata = child_metadata(owner, _group_name(owner), {}, annotations)
    manifest = child_manifest(VolcanoPodGroup, metadata, spec=spec, status={"phase": "Pending"})
    return Prerequisite([Create(VolcanoPodGroup.resource, manifest, subject="PodGroup")])


def _update(gang: Gang, group: VolcanoPodGroup) -> list[Action]:
    (members, resources), fields = _size(gang), _labelled_fields(gang.owner)
    stored = {name: Quantity.parse(amount) for name, amount in group.spec.get("minResources", {}).items()}
    unlabelled = (
        set(group.annotations.get(keys.FIELDS_FROM_LABELS, "").split(",")) & _LABEL_OF.keys() - fields.keys()
    )
    changes: Json = dict.fromkeys(sorted(unlabelled))
    changes |= {field: value for field, value in fields.items() if group.spec.get(field) != value}
    if (group.spec.get("minMember", 0), stored) != (members, resources):
        changes |= {"minMember": members, "minResources": dict.fromkeys(stored) | as_text(resources)}
    if not changes:
        return []
    metadata = {"annotations": {keys.FIELDS_FROM_LABELS: ",".join(fields) or None}}
    return [Patch(group.ref, {"metadata": metadata, "spec": changes}, subject="PodGroup")]
