import pytest

from rayreconcile.runtime.cache.informer import Pauses
from rayreconcile.runtime.errors import ApiError

OUTAGE = [None] * 8


@pytest.mark.parametrize(
    ("codes", "seconds_between", "last_pause"),
    [
        ([None], 0, 0.8),
        ([None, 500, 403], 0, 3.2),
        (OUTAGE, 0, 30),
        (OUTAGE, 121, 0.8),
        ([*OUTAGE, 410], 0, 0.8),
        ([*OUTAGE, 503, 410], 0, 0.8),
        ([*OUTAGE, 410, 410], 0, 30),
        ([*OUTAGE, 410, None], 0, 30),
    ],
)
def test_pauses(codes, seconds_between, last_pause):
    pauses, now = Pauses(), 0
    for code in codes:
        pause = pauses.after(ApiError("", code=code), now)
        now += pause + seconds_between
    assert pause == pytest.approx(last_pause, rel=0.25)


def test_the_servers_own_pause_is_kept():
    assert Pauses().after(ApiError("", code=429, retry_after=7), 0) == 7
