import pytest

from rayreconcile.runtime.execute.executor import status_hold
from rayreconcile.runtime.kube.client import Latency


@pytest.mark.parametrize(("latency", "seconds"), [(0, 1), (0.01, 1), (0.075, 3), (30, 5)])
def test_progress_is_gathered_for_longer_while_the_server_is_slow(latency, seconds):
    assert status_hold(latency) == seconds


@pytest.mark.parametrize(
    ("samples", "later", "seconds"),
    [([0.2] * 100, 0, 5), ([0.2] * 100, 20, 1), ([30], 0, 1.25)],
    ids=["a slow server", "long after", "one timeout"],
)
def test_only_lasting_and_recent_slowness_counts(samples, later, seconds):
    latency = Latency()
    for sample in samples:
        latency.note("shop", sample, now=100)
    assert status_hold(latency.at("shop", 100 + later)) == seconds
    assert latency.at("lab", 100) == 0
