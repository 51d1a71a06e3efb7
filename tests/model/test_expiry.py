"""Expiry under the whole runtime: with faults between its writes, with stale news, and what it costs."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.kueue import KueueWorkload
from rayreconcile_api.v1 import RayCluster
from tests.model import world as worlds
from tests.support.clusters import group, pond_manifest
from tests.support.kueue_edits import queued
from tests.support.options import options

WAKE = {keys.EXPIRY: None}
NO_CONDITIONS = replace(DEFAULTS, gates=FeatureGates(ray_cluster_status_conditions=False))


class Pond:
    def __init__(self, world, metadata):
        self.world, self.server, self.weather = world, world.server, world.weather
        self._given = self.server.create(pond_manifest(group(replicas=1), metadata=metadata))
        self._workload = None
        world.run(2)
        self.first_pods = self.pods

    @property
    def cluster(self):
        return self.server.objects.find(self._given)

    @property
    def pods(self):
        return {each["metadata"]["uid"] for each in self.server.objects.manifests(Pod.resource)}

    @property
    def active(self):
        return self.server.objects.find(self._workload)["spec"]["active"]

    def enqueue(self):
        owner = {key: self.cluster[key] for key in ("apiVersion", "kind")}
        owner |= {"name": "pond", "uid": self.cluster["metadata"]["uid"], "controller": True}
        kind = {"apiVersion": KueueWorkload.resource.api_version, "kind": "Workload"}
        metadata = {"name": "pond-1", "namespace": "default", "ownerReferences": [owner]}
        self._workload = self.server.create(kind | {"metadata": metadata, "spec": {"active": True}})

    def run(self, seconds):
        """As in the real Kueue, a cluster is suspended while its Workload is not active."""
        for _ in range(seconds):
            self.world.run(1)
            if self._workload and self.cluster["spec"].get("suspend", False) == self.active:
                self.server.patch(self.cluster, {"spec": {"suspend": not self.active}})

    def annotate(self, annotations):
        self.server.patch(self.cluster, {"metadata": {"annotations": annotations}})

    def occupy(self, user):
        self.world.ray.head_of("default", {keys.CLUSTER: "pond"}).occupy(user)

    def thaw(self):
        self.weather.frozen.clear()
        self.server.announce("RayCluster")
        self.server.announce("Workload")


@contextmanager
def pond(settings=DEFAULTS, *, in_queue=False, **limits):
    with worlds.new_world(settings) as world:
        made = Pond(world, options(**limits) | (queued() if in_queue else {}))
        if in_queue:
            made.enqueue()
        yield made


def kill_after_each_write(story):
    """Tells the story once for each write, after which the operator dies. Returns their number."""
    for spared in range(100):
        mishaps = [*[None] * spared, "crash"]
        story(mishaps)
        if mishaps:
            return spared
    raise AssertionError("the writes never end")


def test_a_queued_cluster_sleeps_and_wakes_whichever_write_is_the_last():
    def story(mishaps):
        with pond(in_queue=True, idle_timeout="10s") as it:
            it.weather.mishaps = mishaps
            it.run(15)
            assert (it.pods, it.active) == (set(), False)
            it.annotate(WAKE)
            it.run(6)
            assert (len(it.pods), it.active, it.cluster["status"]["state"]) == (2, True, "ready")

    assert kill_after_each_write(story) > 10


@pytest.mark.parametrize("user", ["job", "serve"])
def test_use_that_begins_after_the_warning_keeps_it_awake_whichever_write_is_the_last(user):
    def story(mishaps):
        with pond(idle_timeout="20s") as it:
            it.weather.mishaps = mishaps
            it.run(17)
            it.occupy(user)
            it.run(25)
            assert it.pods == it.first_pods

    assert kill_after_each_write(story) >= 2


@pytest.mark.parametrize("on_expiry", ["suspend", "delete"])
def test_use_that_begins_while_the_end_cannot_be_written_keeps_it_awake(on_expiry):
    with pond(idle_timeout="10m", on_expiry=on_expiry) as it:
        it.world.run(590)
        it.weather.denied = "RayCluster"
        it.world.run(25)
        it.occupy("job")
        it.run(2)
        it.weather.denied = ""
        it.annotate({"touched": "now"})
        it.run(5)
        assert it.pods == it.first_pods


@pytest.mark.parametrize("on_expiry", ["suspend", "delete"])
@pytest.mark.parametrize("reprieve", [WAKE, {keys.MAX_AGE: "8h"}], ids=["clocks restarted", "limit raised"])
def test_a_reprieve_that_the_cache_has_yet_to_show_holds(on_expiry, reprieve):
    with pond(max_age="1m", on_expiry=on_expiry) as it:
        it.run(53)
        it.weather.frozen.add("RayCluster")
        it.annotate(reprieve)
        it.run(10)
        it.thaw()
        it.run(10)
        assert it.pods == it.first_pods


@pytest.mark.parametrize("settings", [DEFAULTS, NO_CONDITIONS], ids=["conditions", "no conditions"])
@pytest.mark.parametrize("stale", [False, True])
@pytest.mark.parametrize("limit", ["1h", None])
def test_no_workload_stays_deactivated_for_a_woken_cluster(settings, stale, limit):
    with pond(settings, in_queue=True, max_age="10s") as it:
        it.weather.frozen |= {"Workload"} if stale else set()
        it.run(15)
        assert (it.pods, it.active) == (set(), False)
        it.annotate(WAKE | {keys.MAX_AGE: limit})
        it.run(5)
        it.thaw()
        it.run(10)
        assert (len(it.pods), it.active) == (2, True)


def test_clusters_that_wait_for_their_end_cost_two_requests_a_minute_and_no_pass(monkeypatch):
    passes, clusters, minutes = [], 5, 30
    monkeypatch.setattr(
        worlds, "reconcile_cluster", lambda *given: passes.append(1) or reconcile_cluster(*given)
    )
    with worlds.new_world() as world:
        for number in range(clusters):
            metadata = {"name": f"pond-{number}"} | options(idle_timeout="1h", max_age="8h")
            world.server.create(pond_manifest(group(replicas=0), metadata=metadata))
        world.run(30)

        def count(asked):
            requests, serve_ray = Counter(), world.serve_ray

            def counting(endpoint, call):
                requests[endpoint.address] += 1
                return serve_ray(endpoint, call)

            passes.clear()
            world.writes.clear()
            with monkeypatch.context() as patched:
                patched.setattr(world, "serve_ray", counting)
                world.run(60 * minutes)
            assert (list(requests.values()), world.writes) == ([2 * minutes] * asked, [])
            assert passes == []

        count(asked=clusters)
        world.run(60 * 32)
        assert {each["status"]["state"] for each in world.server.objects.manifests(RayCluster.resource)} == {
            "suspended"
        }
        count(asked=0)
