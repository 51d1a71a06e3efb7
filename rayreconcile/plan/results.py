"""What planning finds out about one resource."""

from dataclasses import dataclass, field

from rayreconcile.reconcile.resources import Resources
from rayreconcile_api.base import Json


@dataclass(frozen=True)
class Made:
    manifest: Json
    count: int = 1
    """One worker stands for all the new workers of its group."""


@dataclass(frozen=True)
class Group:
    """Pods that are alike."""

    name: str
    pods: int
    most_pods: int | None
    """What the autoscaler may grow it to. None if there is no limit."""
    each: Resources
    command: str = ""


@dataclass
class Plan:
    resource: str
    """As in `RayCluster default/demo`. Empty for a file that cannot be read."""
    file: str = ""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    made: list[Made] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    """What would be done to a live cluster, in words."""
    costs: list[str] = field(default_factory=list)
    """What that does to running pods and jobs. With any, the plan is a disruption."""
