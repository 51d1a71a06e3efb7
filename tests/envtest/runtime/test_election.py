"""Replicas that share KubeRay's Lease. Times are compared between stamps in the Lease, never with a limit."""

import signal
from datetime import UTC, datetime, timedelta

import pytest

from rayreconcile.runtime.requests import micro_time
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group
from tests.support.monitoring import Ports

LEASE = "ray-operator-leader"


@pytest.fixture
def replica(api, operator, namespace, shipped_account):
    """Starts an operator whose Lease is in the test's namespace, under the chart's Role for it."""
    shipped_account("")
    for kind in ("Role", "RoleBinding"):
        shipped = api.get(kind, "operator-plain-leader-election", "default")
        copy = shipped | {"metadata": {"name": shipped["metadata"]["name"]}}
        api.create(copy, namespace)
    flags = ("--enable-leader-election", f"--leader-election-namespace={namespace}")
    return lambda *more, wait=False: operator(*flags, *more, wait=wait)


@pytest.fixture
def lease(api, namespace):
    return lambda: api.get("Lease", LEASE, namespace)["spec"]


def elected(process):
    eventually(lambda: process.logs("controllers started"))
    return process.logs("became the leader")[0]["identity"]


def stamp(spec, field):
    return datetime.fromisoformat(spec[field])


def test_only_the_leader_writes_and_it_hands_over_on_sigterm(replica, lease, pond, proxy):
    first, ports = replica(wait=True), Ports()
    second = replica(f"--kubeconfig={proxy.kubeconfig}", *ports.flags)
    eventually(lambda: second.logs("standing by"))
    pond.start()
    pods = pond.uids()
    assert lease()["holderIdentity"] == elected(first)
    assert {each.method for each in proxy.seen} == {"GET"}
    assert {ports.probe(path) for path in ("/metrics", "/healthz", "/readyz")} == {(200, "ok")}
    assert ports.total("leader_election_master_status", name=LEASE) == 0

    assert first.stop() == 0
    assert first.logs("released the Lease")
    assert elected(second) == lease()["holderIdentity"]
    assert ports.total("leader_election_master_status", name=LEASE) == 1
    pond.set_group(replicas=3)
    pond.expect_workers(3)
    assert pods < pond.uids()


def test_a_silent_leader_is_replaced_when_its_lease_is_over_and_writes_no_more(replica, lease, pond, proxy):
    """To its rival, a frozen process is as one that got SIGKILL. It is worse, because it wakes.

    It is frozen in a burst of creates, of which only one can be between its last check and its socket.
    """
    first, second = replica(f"--kubeconfig={proxy.kubeconfig}", wait=True), replica()
    eventually(lambda: second.logs("standing by"))
    pond.create(group(replicas=80, maxReplicas=80))
    eventually(lambda: len(proxy.requests("POST", "pods")) > 16, interval=0.001)
    first.process.send_signal(signal.SIGSTOP)
    last = lease()

    assert elected(second) == lease()["holderIdentity"]
    assert last["leaseDurationSeconds"] == 15
    assert stamp(lease(), "acquireTime") - stamp(last, "renewTime") >= timedelta(seconds=15)
    assert lease()["leaseTransitions"] == last["leaseTransitions"] + 1
    pond.expect_workers(80)

    earlier = len(proxy.seen)
    first.process.send_signal(signal.SIGCONT)
    assert first.wait() == 1
    assert first.logs()[-1]["msg"].startswith("lost the ")
    assert sum(each.method not in ("GET", "WATCH") for each in proxy.seen[earlier:]) <= 1


def test_a_holder_with_a_slow_clock_is_honoured_and_a_taken_lease_ends_us(
    api, namespace, replica, lease, writes
):
    def renew_as_kuberay():
        yesterday = micro_time(datetime.now(UTC) - timedelta(days=1))
        spec = {"holderIdentity": "kuberay_1", "leaseDurationSeconds": 15, "renewTime": yesterday}
        manifest = {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": LEASE}}
        return api.apply(manifest | {"spec": spec}, namespace, force=True)

    renew_as_kuberay()
    process = replica()
    eventually(lambda: renew_as_kuberay() and process.logs("standing by"), interval=0.5)
    consistently(lambda: renew_as_kuberay() and not writes(), seconds=2, interval=0.5)

    api.patch("Lease", LEASE, namespace, {"spec": {"holderIdentity": ""}})
    assert elected(process) == lease()["holderIdentity"]
    renew_as_kuberay()
    assert process.wait() == 1
    assert "now held by kuberay_1" in process.logs()[-1]["msg"]
    assert lease()["holderIdentity"] == "kuberay_1"
