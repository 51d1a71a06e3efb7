"""What a batch scheduler provides."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rayreconcile.reconcile.phases import Prerequisite
from rayreconcile.reconcile.scheduling.gang import Gang
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayJob


@dataclass(frozen=True, kw_only=True)
class Placement:
    """What a new pod is given. Each key replaces the user's own."""

    labels: Mapping[str, str] = field(default_factory=dict)
    annotations: Mapping[str, str] = field(default_factory=dict)
    spec: Json = field(default_factory=dict)
    """Fields of the pod spec, such as `schedulerName`."""


class Scheduler(Protocol):
    """Every method is pure. A subclass needs only `place`, and inherits the rest.

    A `Gang` has an `owner`, which is the RayCluster or the RayJob, and says whether it is `autoscaling`. Its
    `pod_sets` are `headgroup` and then the worker groups, and are empty when nothing is to run. Its
    `submitter` is the set `submittergroup` of a job in `K8sJobMode`, until the job ends. Each `PodSet` has a
    `name`, a `spec`, a `count`, a `min_count` and the `resources` of one pod.

    `reserve` returns a `Prerequisite(actions, waiting_for="")`, with a reason if the pods must wait.
    """

    @abstractmethod
    def place(self, gang: Gang, pod_set: str, /) -> Placement:
        """The labels, annotations and spec fields for a new pod of the named set.

        For a job in `K8sJobMode` it is also called with the name "", and that answer goes on the cluster.
        """

    def requires(self) -> Sequence[Resource]:
        """The kinds without which the operator must not start."""
        return ()

    def refuses(self, job: RayJob, /) -> str:
        """Why this job cannot run under the scheduler. Empty if it can."""
        return ""

    def reads(self, owner: RayCluster | RayJob, /) -> Sequence[tuple[type[Object], str]]:
        """The model and name of each object that `reserve` needs to see. A change of one starts a pass."""
        return ()

    def reserve(self, gang: Gang, existing: Sequence[Object], /) -> Prerequisite:
        """Brings the scheduler's objects in line with the gang. One without pod sets must hold nothing."""
        return Prerequisite()


def placed(manifest: Json, placement: Placement) -> Json:
    """A copy of a pod or pod template, with the placement in it."""
    return marked(manifest, placement) | {"spec": manifest["spec"] | placement.spec}


def marked(manifest: Json, placement: Placement) -> Json:
    """A copy of any manifest, with the placement's labels and annotations."""
    metadata = dict(manifest.get("metadata", {}))
    for name, added in (("labels", placement.labels), ("annotations", placement.annotations)):
        if added:
            metadata[name] = {**metadata.get(name, {}), **added}
    return manifest | {"metadata": metadata}


def copied_labels(owner: Object, *keys: str) -> dict[str, str]:
    return {key: owner.labels[key] for key in keys if owner.labels.get(key)}
