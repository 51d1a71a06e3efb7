"""The pods that a batch scheduler is to place together."""

from dataclasses import dataclass

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.resources import Resources, requested, total
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1 import RayCluster, RayJob

SUBMITTER_GROUP = "submittergroup"


@dataclass(frozen=True, kw_only=True)
class PodSet:
    """Pods that are alike: the head, a worker group, or a job's submitter."""

    name: str
    spec: Json
    """The pod spec as it will be created, with every container that the operator adds."""
    count: int = 1
    """The pods that are wanted now."""
    min_count: int = 1
    """The fewest that an autoscaler may leave."""

    @property
    def resources(self) -> Resources:
        """What one pod takes of a node, by Kubernetes' rules."""
        sidecars: list[Json] = []
        stages: list[list[Json]] = []
        for container in self.spec.get("initContainers", ()):
            stages.append([*sidecars, container])
            if container.get("restartPolicy") == "Always":
                sidecars.append(container)
        peak = requested([*self.spec.get("containers", ()), *sidecars])
        for stage in map(requested, stages):
            peak |= {name: amount for name, amount in stage.items() if amount > peak.get(name, Quantity())}
        # A pod's own request replaces those of its containers. Its limit only stands in for missing ones.
        whole_pod = self.spec.get("resources", {})
        peak = _parsed(whole_pod.get("limits", {})) | peak | _parsed(whole_pod.get("requests", {}))
        return total([(peak, 1), (_parsed(self.spec.get("overhead", {})), 1)])


@dataclass(frozen=True, kw_only=True)
class Gang:
    owner: RayCluster | RayJob
    """Its labels say how it wants to be scheduled, and it owns what the scheduler creates."""
    pod_sets: tuple[PodSet, ...] = ()
    """The head, then each worker group that is not suspended. Empty while no cluster is to run."""
    submitter: PodSet | None = None
    """A job's own pod. It starts only once the cluster is ready, so no gang may wait for it."""
    autoscaling: bool = False


def asks_for_gang(owner: Object) -> bool:
    return owner.labels.get(keys.GANG_SCHEDULING, "false").lower() != "false"


def as_text(resources: Resources) -> dict[str, str]:
    return {name: str(amount) for name, amount in sorted(resources.items())}


def _parsed(amounts: Json) -> Resources:
    return {name: Quantity.parse(amount) for name, amount in amounts.items()}
