"""What we hold ourselves to. Most are ratios, which carry over to another machine better than seconds do."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from tests.bench.sides import KUBERAY, OURS, TUNED
from tests.bench.workloads import TIMED, WORKLOADS

LARGE, SMALL = "clusters-1000", "clusters-100"
_COMPARISONS = {"at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Target:
    name: str
    measure: Callable
    """Takes `Results.median`."""
    comparison: str
    limit: float

    def holds(self, value):
        return _COMPARISONS[self.comparison](value, self.limit)


def faster_kuberay(of, workload):
    return min(of(workload, side, "seconds") for side in (KUBERAY, TUNED))


def _time_ratio(workload):
    return lambda of: of(workload, OURS, "seconds") / faster_kuberay(of, workload)


def _over_tuned(key):
    return lambda of: of(LARGE, OURS, key) / of(LARGE, TUNED, key)


def _growth(of):
    """Start-up is left out, as it would flatter the larger run."""
    large, small = (of(each, OURS, "working_cpu") / WORKLOADS[each].count for each in (LARGE, SMALL))
    return large / small


def _ours(key, workload=LARGE):
    return lambda of: of(workload, OURS, key)


TARGETS = (
    *(
        Target(f"`{each}`: time over the faster KubeRay's", _time_ratio(each), "at most", 0.7)
        for each in TIMED
    ),
    Target(f"`{LARGE}`: CPU over tuned KubeRay's", _over_tuned("cpu"), "at most", 0.5),
    Target(f"`{LARGE}`: peak RSS over tuned KubeRay's", _over_tuned("mib"), "at most", 0.7),
    Target(f"`{LARGE}`: writes over tuned KubeRay's", _over_tuned("writes"), "at most", 1),
    Target(f"`{LARGE}`: the same without events", _over_tuned("other_writes"), "at most", 1),
    Target("CPU for each cluster, at 1,000 over at 100", _growth, "under", 1.3),
    Target("1,000 settled clusters: writes", _ours("idle_writes"), "at most", 0),
    Target("1,000 settled clusters: percent of a core", _ours("idle_percent"), "under", 1),
    Target("1,000 settled clusters: writes after a restart", _ours("restart_writes"), "at most", 0),
    Target(
        "`neighbour`: seconds until the small cluster is ready", _ours("seconds", "neighbour"), "at most", 2
    ),
)
