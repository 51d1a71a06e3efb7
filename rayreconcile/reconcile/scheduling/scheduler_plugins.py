"""The coscheduling plugin of scheduler-plugins. The operator's role can create its PodGroup, but no more."""

from collections.abc import Sequence

from rayreconcile.actions import Create, RecordEvent
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import child_manifest, is_foreign, name_taken, plain_owner
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.resources import total
from rayreconcile.reconcile.scheduling.gang import Gang, as_text, asks_for_gang
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler
from rayreconcile_api.gangs import CoschedulingPodGroup
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayJob


class SchedulerPlugins(Scheduler):
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        labels = {keys.COSCHEDULING_POD_GROUP: gang.owner.name} if asks_for_gang(gang.owner) else {}
        return Placement(labels=labels, spec={"schedulerName": "scheduler-plugins-scheduler"})

    def refuses(self, job: RayJob, /) -> str:
        return "scheduler-plugins cannot schedule RayJobs: use a RayCluster, or another batch scheduler"

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        return ((CoschedulingPodGroup, owner.name),) if _takes_part(owner) else ()

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        # The PodGroup is only a condition for scheduling and holds no capacity, so there is none to release.
        if not (gang.pod_sets and _takes_part(gang.owner)):
            return Prerequisite()
        members = sum(each.count for each in gang.pod_sets)
        group = next((each for each in existing if isinstance(each, CoschedulingPodGroup)), None)
        if group is None:
            return Prerequisite([_create(gang, members)])
        if is_foreign(gang.owner, group):
            return name_taken(gang.owner, group, "PodGroupNameCollision")
        if group.spec.get("minMember", 0) > members:
            message = f"The PodGroup {group.name} waits for more pods than are wanted: delete it to renew it"
            return Prerequisite([RecordEvent("Warning", "PodGroupTooLarge", message)])
        return Prerequisite()


def _takes_part(owner: RayCluster | RayJob) -> bool:
    return isinstance(owner, RayCluster) and asks_for_gang(owner)


def _create(gang: Gang, members: int) -> Create:
    owner = gang.owner
    metadata = {"name": owner.name, "namespace": owner.namespace, "ownerReferences": [plain_owner(owner)]}
    resources = total((each.resources, each.count) for each in gang.pod_sets)
    spec = {"minMember": members, "minResources": as_text(resources)}
    manifest = child_manifest(CoschedulingPodGroup, metadata, spec=spec)
    return Create(CoschedulingPodGroup.resource, manifest, subject="PodGroup")
