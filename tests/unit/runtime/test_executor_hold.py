import pytest

from rayreconcile.runtime.executor import status_hold


@pytest.mark.parametrize(("latency", "seconds"), [(0, 1), (0.01, 1), (0.075, 3), (30, 5)])
def test_progress_is_gathered_for_longer_while_the_server_is_slow(latency, seconds):
    assert status_hold(latency) == seconds
