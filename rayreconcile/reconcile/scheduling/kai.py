"""NVIDIA's KAI scheduler, which groups a cluster's pods by itself."""

from collections.abc import Sequence

from rayreconcile.actions import Log
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.scheduling.gang import Gang
from rayreconcile.reconcile.scheduling.protocol import Placement, Scheduler, copied_labels
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayJob


class Kai(Scheduler):
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        return Placement(
            labels=copied_labels(gang.owner, keys.KAI_QUEUE), spec={"schedulerName": "kai-scheduler"}
        )

    def refuses(self, job: RayJob, /) -> str:
        if job.spec.submission_mode in ("", "K8sJobMode"):
            return "kai-scheduler cannot run a submitter pod: set submissionMode to SidecarMode or HTTPMode"
        return ""

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        if gang.pod_sets and not gang.owner.labels.get(keys.KAI_QUEUE):
            return Prerequisite([Log(f"The label {keys.KAI_QUEUE} is missing, so the pods name no queue")])
        return Prerequisite()
