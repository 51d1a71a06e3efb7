"""The arithmetic of an incremental upgrade. A rollback is the same, with the clusters exchanged."""

from dataclasses import dataclass, replace

from rayreconcile_api.v1 import ClusterUpgradeOptions


@dataclass(frozen=True)
class Split:
    """Percentages. The loser has the requests that the gainer has not."""

    gainer: int
    """The capacity of the cluster that takes over."""
    loser: int
    """The capacity of the cluster that gives way."""
    traffic: int
    """The gainer's share of requests."""

    @property
    def complete(self) -> bool:
        return self == Split(100, 0, 100)


def next_split(split: Split, options: ClusterUpgradeOptions) -> Split:
    """Changes one number. No cluster is left with less capacity than its share of requests."""
    if split.traffic < split.gainer:
        return replace(split, traffic=min(split.traffic + options.step_size_percent, split.gainer))
    if split.gainer + split.loser <= 100:
        return replace(split, gainer=min(split.gainer + options.max_surge_percent, 100))
    return replace(split, loser=max(split.loser - options.max_surge_percent, 100 - split.traffic))
