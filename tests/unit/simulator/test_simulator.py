import asyncio
import socket
import subprocess
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from rayreconcile import (
    Create,
    FeatureGates,
    Patch,
    Pod,
    RayCluster,
    RayJob,
    Reconcilers,
    Settings,
    SubmitJob,
    WriteStatus,
)
from rayreconcile.testing import Simulator, cluster_spec, ray_cluster, ray_cron_job, ray_job, worker_group
from rayreconcile_api.meta import find_condition
from tests.support.scenarios import HEAD, HOUR, SCENARIOS, stage

CRON = Settings(gates=FeatureGates(ray_cron_job=True))


@pytest.fixture
def world():
    return Simulator()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_needs_no_loop_thread_process_or_network(scenario, monkeypatch):
    for owner, name in [
        (socket, "socket"),
        (subprocess, "Popen"),
        (threading.Thread, "start"),
        (asyncio.events, "new_event_loop"),
        (time, "sleep"),
    ]:
        monkeypatch.setattr(owner, name, lambda *_, name=name, **__: pytest.fail(f"{name} was called"))
    scenario(Simulator())


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_has_the_same_effects_every_time(scenario):
    one, other = Simulator(), Simulator()
    scenario(one)
    scenario(other)
    assert one.effects == other.effects


@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode", "InteractiveMode"])
def test_a_job_of_each_mode_can_be_finished(world, mode):
    fields = {"entrypoint": "", "job_id": "mine"} if mode == "InteractiveMode" else {}
    job = ray_job("tally", submission_mode=mode, **fields)
    world.apply(job)
    world.settle()
    world.finish_job(job)
    world.settle()
    assert stage(world) == "Complete"
    assert sum(isinstance(each, SubmitJob) for each in world.effects) == (mode == "HTTPMode")


def test_the_clock_stops_at_each_deadline(world):
    start = world.now
    world.apply(ray_job("tally", active_deadline_seconds=600))
    world.advance(timedelta(seconds=599))
    assert stage(world) == "Running"
    world.advance(HOUR)
    status = world.get(RayJob, "tally").status
    assert (status.reason, status.end_time - start) == ("DeadlineExceeded", timedelta(seconds=600))
    assert world.now - start == HOUR + timedelta(seconds=599)


def test_a_schedule_is_read_in_the_zone_of_the_clock_and_not_of_the_machine(monkeypatch):
    monkeypatch.setattr("rayreconcile.controllers.cronjob.get_localzone", lambda: pytest.fail("was asked"))
    world = Simulator(CRON, now=datetime(2030, 1, 1, 8, 30, tzinfo=UTC))
    world.apply(ray_cron_job("daily", "0 9 * * *"))
    world.advance(HOUR)
    assert [job.metadata.creation_timestamp.hour for job in world.all(RayJob)] == [9]


def test_a_pod_with_a_crashing_container_is_kept_and_reported(world):
    world.apply(ray_cluster("pond"))
    world.settle()
    (head,) = world.all(Pod, HEAD)
    world.fail_pod(head, container="ray")
    world.settle()
    assert [(pod.name, pod.ready) for pod in world.all(Pod, HEAD)] == [(head.name, False)]
    condition = find_condition(world.get(RayCluster, "pond").status.conditions, "HeadPodReady")
    assert (condition.status, condition.reason) == ("False", "CrashLoopBackOff")


def test_yaml_may_hold_other_kinds_and_namespaces(world):
    world.apply("""
apiVersion: v1
kind: ConfigMap
metadata: {name: code, namespace: team}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: pond, namespace: team}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: mine}]}}
""")
    world.settle()
    assert world.get(RayCluster, "pond", "team").status.state == "ready"
    assert world.manifest(world.all(Pod)[0])["spec"]["containers"][0]["image"] == "mine"


def test_a_settled_world_stays_quiet(world):
    world.apply(ray_cluster("pond"), ray_job("tally"))
    world.settle()
    before = world.effects
    assert {type(each) for each in before} >= {Create, WriteStatus}
    world.advance(HOUR)
    assert world.effects == before


def test_a_reconciler_that_never_settles_is_named():
    def restless(cluster, *_):
        return [Patch(cluster.ref, {"metadata": {"labels": {"n": cluster.metadata.resource_version}}})]

    world = Simulator(reconcilers=Reconcilers(cluster=restless))
    world.apply(ray_cluster("pond"))
    with pytest.raises(RuntimeError, match=r"still changing.*RayCluster default/pond"):
        world.settle()


MISTAKES = {
    "an absent object": (lambda world: world.get(RayJob, "tally"), LookupError, "no RayJob default/tally"),
    "an edit of one": (
        lambda world: world.patch(ray_job("tally"), {}),
        LookupError,
        "no RayJob default/tally",
    ),
    "its deletion": (lambda world: world.delete(ray_job("tally")), LookupError, "no RayJob default/tally"),
    "a job that has not begun": (
        lambda world: (world.apply(ray_job("tally")), world.finish_job(ray_job("tally"))),
        LookupError,
        "call settle",
    ),
    "a manifest without a name": (lambda world: world.apply("kind: RayJob"), ValueError, "lacks apiVersion"),
    "a manifest of the wrong shape": (
        lambda world: world.apply(ray_job("tally").manifest() | {"spec": {"backoffLimit": "many"}}),
        ValueError,
        "spec.backoffLimit",
    ),
    "a misspelt field of a manifest": (
        lambda world: world.apply(ray_job("tally").manifest() | {"spec": {"backofLimit": 1}}),
        ValueError,
        r"RayJob tally is invalid: spec.backofLimit: unknown field \(did you mean backoffLimit",
    ),
    "a Python name for a field that no model declares": (
        lambda world: world.apply(ray_cluster("pond", worker_group(template={"spec": {"node_name": "a"}}))),
        ValueError,
        "did you mean nodeName",
    ),
    "a misspelt kind": (
        lambda world: world.apply(ray_job("tally").manifest() | {"kind": "Rayjob"}),
        ValueError,
        "no kind 'Rayjob'",
    ),
    "an edit of what is immutable": (
        lambda world: world.apply(
            ray_job("tally", managed_by="ray.io/kuberay-operator"),
            ray_job("tally", managed_by="kueue.x-k8s.io/multikueue"),
        ),
        ValueError,
        "immutable",
    ),
    "an outcome that Ray lacks": (
        lambda world: world.finish_job(ray_job("tally"), "Complete"),
        ValueError,
        "not as 'Complete'",
    ),
    "an absent container": (
        lambda world: (
            world.apply(ray_cluster("pond")),
            world.settle(),
            world.fail_pod(world.all(Pod, HEAD)[0], container="main"),
        ),
        LookupError,
        "no container main, only ray",
    ),
    "time that runs backwards": (lambda world: world.advance(-HOUR), ValueError, "backwards"),
    "a clock without a zone": (lambda _: Simulator(now=datetime(2030, 1, 1)), ValueError, "time zone"),
    "a misspelt field": (lambda _: worker_group(max_replica=1), TypeError, "no field max_replica"),
    "a misspelt field of a spec": (lambda _: cluster_spec(suspended=True), TypeError, "no field suspended"),
}


@pytest.mark.parametrize(("mistake", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named(world, mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(world)
