"""What we hold ourselves to. Most are ratios, which carry over to another machine better than seconds do."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from tests.bench.sides import KUBERAY, OURS, TUNED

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


def time_ratio(workload):
    return lambda of: of(workload, OURS, "seconds") / faster_kuberay(of, workload)


def ours(workload, key):
    return lambda of: of(workload, OURS, key)


def worst(workloads, key):
    return lambda of: max(of(each, OURS, key) for each in workloads)
