"""The order of a pass, and what a failure in it stops.

A stock reconciler sorts its actions into `Phases`, which decides their order. Only the removal of a
finalizer comes after them all. An effect that fails stops all that follows, unless it is in a `Lane`: then
it stops only the rest of that lane.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from rayreconcile.actions import Action, Effect


class Lane(StrEnum):
    """Work that the rest of a pass can do without for a while."""

    STATUS = "status"
    REPLICAS = "replicas"
    """Filling in `replicas` for the autoscaler."""
    STAMPS = "stamps"
    """Marking the pods that KubeRay made."""
    BOOKKEEPING = "bookkeeping"
    """Removing a deploy tool's labels and annotations from children."""
    EXPIRY = "expiry"
    """Noting a cluster's clocks, or ending it when one has run out."""
    QUOTA = "quota"
    """Deactivating a sleeping cluster's Workload in Kueue, or activating it again."""
    INGRESS = "ingress"
    TLS = "tls"
    """Pods wait for their certificates through `Prerequisite.waiting_for` instead."""
    POLICIES = "policies"
    """Deleting network policies that guard nothing any more."""
    GANG = "gang"
    """Resizing the gang of a job that has its cluster."""
    SUBMITTER = "submitter"
    GATEWAY = "gateway"
    ROUTE = "route"
    """The HTTPRoute and its backends, without which it must not be written."""

    @staticmethod
    def of_object(name: str) -> str:
        """The writes to one object, which the others do not rely on."""
        return name

    @staticmethod
    def of_group(group_name: str) -> str:
        """One worker group. No new worker starts in the place of one that could not be deleted."""
        return f"group {group_name}"

    @staticmethod
    def of_serve_config(service_name: str) -> str:
        """The note of a service's Serve configs, which a refused edit of a cluster must not hold up."""
        return f"{service_name} config"


@dataclass(frozen=True, kw_only=True)
class Phases:
    """The actions of one pass. The phases run in the order in which they stand here."""

    record: Sequence[Action] = ()
    """What a restart must not forget. It is written before the effects that rely on it."""
    status: Sequence[Action] = ()
    """It is written even after a failure, and its own failure stops nothing."""
    retire: Sequence[Action] = ()
    """What goes. That waits for no prerequisite, and makes room for what comes."""
    prerequisites: Sequence[Action] = ()
    """The objects and settings that pods, and requests to them, rely on."""
    create: Sequence[Action] = ()
    """What starts work: pods, clusters, submitters and jobs."""
    remarks: Sequence[Action] = ()
    """Events, log lines and wake-ups, which change nothing. They may also stand beside their effects."""

    def __add__(self, other: "Phases") -> "Phases":
        return Phases(**{name: (*own, *vars(other)[name]) for name, own in vars(self).items()})

    def in_order(self) -> list[Action]:
        status = in_lane(Lane.STATUS, self.status)
        return [*self.record, *status, *self.retire, *self.prerequisites, *self.create, *self.remarks]


def in_lane(lane: str, actions: Sequence[Action]) -> list[Action]:
    return [replace(each, lane=str(lane)) if isinstance(each, Effect) else each for each in actions]


@dataclass(frozen=True)
class Prerequisite:
    """The answer of a step that keeps something which pods rely on."""

    actions: Sequence[Action] = ()
    """They precede the creation of pods, so an effect that has no lane stops that by failing."""
    waiting_for: str = ""
    """Why no pod may be created in this pass, as a sentence for the status. Empty if pods may."""


def combined(*parts: Prerequisite) -> Prerequisite:
    reasons = (each.waiting_for for each in parts if each.waiting_for)
    return Prerequisite([action for each in parts for action in each.actions], next(reasons, ""))
