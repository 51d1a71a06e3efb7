from datetime import UTC, datetime

import pytest

from rayreconcile.runtime.leader.election import Timing
from rayreconcile.runtime.leader.lease import LeaseObserver, claimed, holder, released

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def held(by="rival", renewed="first", seconds=15):
    return {"spec": {"holderIdentity": by, "renewTime": renewed, "leaseDurationSeconds": seconds}}


SIGHTINGS = {
    "no Lease is free": ({0: None}, 0),
    "a released Lease is free at once": ({0: held(), 1: released(held())}, 0),
    "a held Lease is given its whole duration, however old its stamp": ({0: held()}, 15),
    "the wait runs while nothing changes": ({0: held(), 10: held()}, 5),
    "a silent holder loses it": ({0: held(), 15: held()}, 0),
    "a renewal starts the wait again": ({0: held(), 10: held(renewed="second")}, 15),
    "the holder's own duration counts": ({0: held(seconds=60), 15: held(seconds=60)}, 45),
    "deleting it does not end the holder's term": ({0: held(), 5: None}, 10),
}


@pytest.mark.parametrize(("sightings", "wait"), SIGHTINGS.values(), ids=list(SIGHTINGS))
def test_the_wait_for_a_lease(sightings, wait):
    observer = LeaseObserver()
    assert [observer.wait(lease, now) for now, lease in sightings.items()][-1] == wait


def test_only_a_new_holder_is_a_transition():
    first = claimed({"metadata": {"resourceVersion": "7"}}, "a", seconds=15, now=NOW)
    renewed = claimed(first, "a", seconds=15, now=NOW.replace(second=2))
    taken = claimed(renewed, "b", seconds=15, now=NOW.replace(second=30))
    assert [each["spec"]["leaseTransitions"] for each in (first, renewed, taken)] == [0, 0, 1]
    assert first["spec"]["acquireTime"] == renewed["spec"]["acquireTime"] != taken["spec"]["acquireTime"]
    assert (holder(taken), taken["metadata"]) == ("b", {"resourceVersion": "7"})


def test_the_timing_allows_the_promised_takeovers():
    timing = Timing()
    assert timing.renewal < timing.renew_deadline < timing.lease
    assert timing.poll + timing.lease < 20
    assert timing.poll < 3
