"""Apache YuniKorn, which reads everything from the pods."""

import json

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.scheduling.gang import Gang, PodSet, as_text, asks_for_gang
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler
from rayreconcile_api.base import Json


class YuniKorn(Scheduler):
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        given = gang.owner.labels
        labels = {
            ours: given[theirs] for theirs, ours in keys.YUNIKORN_POD_LABELS.items() if given.get(theirs)
        }
        annotations = {}
        if asks_for_gang(gang.owner) and (groups := _task_groups(gang)):
            annotations = {keys.YUNIKORN_TASK_GROUPS: groups} | (
                {keys.YUNIKORN_TASK_GROUP_NAME: pod_set} if pod_set else {}
            )
        return Placement(labels=labels, annotations=annotations, spec={"schedulerName": "yunikorn"})


def _task_groups(gang: Gang) -> str:
    """A job on an existing cluster has no gang, unless the user describes one."""
    if given := gang.owner.annotations.get(keys.YUNIKORN_TASK_GROUPS):
        return given
    pod_sets = filter(None, (*gang.pod_sets, gang.submitter))
    return json.dumps(list(map(_task_group, pod_sets)), separators=(",", ":")) if gang.pod_sets else ""


def _task_group(pods: PodSet) -> Json:
    def stated(*fields: str) -> Json:
        return {field: pods.spec[field] for field in fields if pods.spec.get(field)}

    return {
        "minResource": as_text(pods.resources),
        **stated("nodeSelector", "affinity"),
        "name": pods.name,
        **stated("tolerations"),
        "minMember": pods.min_count,
    }
