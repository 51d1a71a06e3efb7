"""The idle timeout, the age limit, and waking, on the simulator's clock."""

import json
from datetime import timedelta
from types import SimpleNamespace

import pytest

from rayreconcile.actions import Delete, RecordEvent
from rayreconcile.controllers.snapshot import Snapshot, SnapshotReader
from rayreconcile.controllers.stock import controller_for
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.activity import Activity
from rayreconcile.reconcile.cluster.lifecycle.sleep import expiry_note, is_asleep
from rayreconcile.reconcile.observation import Answered, NotAsked, answer_from
from rayreconcile.reconcile.settings import FeatureGates, Settings
from rayreconcile.simulator.ray import Head
from rayreconcile.testing import Simulator
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.support.clusters import NOW, after, at, conditions, decide, head, pond, pond_manifest, wakes
from tests.support.jobs import SHARED, tally_manifest
from tests.support.options import options

WAKE = {"metadata": {"annotations": {keys.EXPIRY: None}}}
IDLE = Answered(Activity())


class Pond(Simulator):
    def __init__(self, settings=Settings(), **limits):  # noqa: B008
        super().__init__(settings)
        self.given = pond_manifest(metadata=options(**limits))
        self.apply(self.given)
        self.settle()

    @property
    def cluster(self):
        return self.get(RayCluster, "pond")

    @property
    def awake(self):
        pods = [pod for pod in self.all(Pod) if keys.NODE_TYPE in pod.labels]
        assert (self.cluster.status.state, len(pods)) in (("ready", 3), ("suspended", 0))
        return bool(pods)

    @property
    def expiring(self):
        return conditions(self.cluster).get("Expiring")

    def said(self, reason):
        return [each.message for each in self.events if each.reason == reason]

    def wait(self, minutes):
        self.advance(timedelta(minutes=minutes))

    def edit(self, changes):
        self.patch(self.cluster, changes)
        self.settle()

    def submit(self, name="tally", **spec):
        self.apply(tally_manifest(metadata={"name": name}, jobId=None, **SHARED | spec))
        self.settle()
        return self.get(RayJob, name)

    def sleeps_after(self, minutes):
        self.advance(timedelta(minutes=minutes, seconds=-1))
        assert self.awake
        self.advance(timedelta(seconds=1))
        return not self.awake


def test_an_idle_cluster_shows_its_end_is_warned_and_falls_asleep():
    world = Pond(idle_timeout="30m")
    assert (world.expiring.status, world.expiring.reason) == ("True", "Idle")
    assert "suspended at 2030-01-01T00:30:00Z" in world.expiring.message
    writes = len(world.effects)
    world.wait(23)
    assert (len(world.effects), world.said("ExpiresSoon")) == (writes, [])
    world.wait(1)
    [warning] = world.said("ExpiresSoon")
    assert "00:30:00Z" in warning
    assert world.sleeps_after(6)
    stated = conditions(world.cluster)
    assert (stated["RayClusterSuspended"].status, stated["RayClusterSuspended"].reason) == (
        "True",
        "RayClusterIdleSuspended",
    )
    assert world.expiring.message.endswith("kubectl annotate raycluster pond -n default rayreconcile/expiry-")
    assert (len(world.said("ExpiresSoon")), len(world.said("Expired"))) == (1, 1)
    assert world.cluster.metadata.generation == 1


@pytest.mark.parametrize("user", ["job", "client", "actor", "serve"])
def test_use_keeps_it_awake_and_the_clock_starts_after_it(user):
    world = Pond(idle_timeout="30m")
    world.wait(29)
    world.occupy(world.cluster, user)
    world.wait(600)
    assert (world.expiring.status, world.expiring.reason) == ("False", "InUse")
    assert user in world.expiring.message.lower()
    world.occupy(world.cluster, None)
    assert world.sleeps_after(30)
    assert len(world.said("ExpiresSoon")) == 2


def test_a_job_that_came_and_went_between_two_polls_restarts_the_clock():
    world = Pond(idle_timeout="30m")
    world.wait(29)
    world.occupy(world.cluster, "job")
    world.occupy(world.cluster, None)
    assert world.sleeps_after(30)


def test_a_rayjob_counts_before_ray_knows_of_it_and_only_for_the_cluster_that_it_selects():
    world = Pond(idle_timeout="30m")
    job = world.submit(submissionMode="InteractiveMode", entrypoint=None)
    world.submit("other", clusterSelector={"ray.io/cluster": "lake"})
    world.submit("remote", managedBy="kueue.x-k8s.io/multikueue")
    world.wait(600)
    assert world.expiring.message == "A RayJob has selected the cluster"
    world.delete(job)
    assert world.sleeps_after(30)


def silence(request):
    raise ConnectionError("no route to host")


@pytest.mark.parametrize("answer", [silence, lambda _: (502, b"Bad Gateway"), lambda _: (200, b"{}")])
def test_a_dashboard_that_does_not_answer_is_never_idle(answer):
    world = Pond(idle_timeout="30s")
    world.advance(timedelta(seconds=29))
    world.answer_for_ray(answer)
    world.wait(2)
    assert world.awake
    assert (world.expiring.status, world.expiring.reason) == ("False", "ActivityUnknown")
    world.answer_for_ray(None)
    assert world.sleeps_after(0.5)


def test_the_idle_clock_waits_for_a_new_head():
    world = Pond(idle_timeout="30m")
    world.wait(20)
    world.hold_pods(starting=True)
    world.delete(*world.all(Pod, {keys.NODE_TYPE: "head"}))
    world.wait(60)
    assert world.expiring.message == "The head pod is not ready"
    world.hold_pods()
    assert world.sleeps_after(30)


def test_the_age_limit_ends_even_a_cluster_in_use_and_use_does_not_put_it_off():
    world = Pond(idle_timeout="2m", max_age="8h")
    world.occupy(world.cluster, "job")
    world.wait(466)
    assert world.expiring.reason == "MaxAge"
    assert "08:00:00Z for its max-age, even if it is in use. A job is running" in world.expiring.message
    assert len(world.said("ExpiresSoon")) == 1
    for user in (None, "job") * 3:
        world.occupy(world.cluster, user)
        world.wait(1)
    assert world.sleeps_after(8)
    assert conditions(world.cluster)["RayClusterSuspended"].reason == "RayClusterMaxAgeSuspended"


def test_the_age_limit_is_announced_in_time_although_idleness_would_come_first():
    world = Pond(idle_timeout="59m", max_age="1h")
    world.wait(48)
    assert "01:00:00Z for its max-age" in world.said("ExpiresSoon")[-1]


def test_the_age_limit_needs_no_dashboard_and_no_ready_pod():
    world, asked = Pond(max_age="1h"), []
    world.wait(59.9)
    world.answer_for_ray(asked.append)
    world.wait(0.1)
    assert (world.awake, asked) == (False, [])
    world.answer_for_ray(None)
    world.hold_pods(starting=True)
    world.edit(WAKE)
    world.wait(59)
    assert len(world.all(Pod)) == 3
    world.wait(1)
    assert not world.awake


@pytest.mark.parametrize(("age", "left"), [(20, 40), (55, 12), (600, 12)])
def test_a_limit_set_later_counts_the_age_so_far_but_gives_notice(age, left):
    world = Pond()
    world.wait(age)
    assert (world.expiring, keys.EXPIRY in world.cluster.annotations) == (None, False)
    world.edit({"metadata": options(max_age="1h")})
    assert world.sleeps_after(left)
    assert len(world.said("ExpiresSoon")) == 1


@pytest.mark.parametrize("limit_set_later", [False, True])
def test_time_spent_suspended_is_no_age(limit_set_later):
    world = Pond(**{} if limit_set_later else {"max_age": "1h"})
    world.wait(50)
    world.edit({"spec": {"suspend": True}})
    world.wait(600)
    world.edit({"spec": {"suspend": False}})
    world.wait(10)
    world.edit({"metadata": options(max_age="1h")})
    assert world.sleeps_after(50)


def test_a_longer_limit_takes_the_warning_back_and_none_leaves_no_trace():
    world = Pond(max_age="1h")
    world.wait(59)
    world.edit({"metadata": options(max_age="2h")})
    assert expiry_note(world.cluster).age.warned is None
    world.wait(60)
    assert len(world.said("ExpiresSoon")) == 2
    world.edit({"metadata": options(max_age=None)})
    world.wait(600)
    assert (world.awake, world.expiring, keys.EXPIRY in world.cluster.annotations) == (True, None, False)


@pytest.mark.parametrize(
    ("limit", "event"), [("idle_timeout", "DeletedIdleRayCluster"), ("max_age", "DeletedExpiredRayCluster")]
)
def test_on_expiry_delete(limit, event):
    world = Pond(on_expiry="delete", **{limit: "30m"})
    world.wait(29)
    assert "will be deleted at" in world.said("ExpiresSoon")[0]
    assert world.awake
    world.wait(1)
    assert (world.all(RayCluster), world.all(Pod), len(world.said(event))) == ([], [], 1)


def test_a_cluster_that_sleeps_is_not_deleted_by_an_edit():
    world = Pond(idle_timeout="30m")
    world.wait(30)
    world.edit({"metadata": options(on_expiry="delete")})
    world.wait(600)
    assert not world.awake


def test_an_invalid_cluster_does_not_expire_and_gets_its_notice_once_corrected():
    world = Pond(max_age="1h", idle_timeout="2h")
    world.edit({"metadata": options(on_expiry="keep")})
    world.wait(600)
    assert (world.awake, world.expiring.reason) == (True, "Invalid")
    world.edit({"metadata": options(on_expiry=None)})
    assert world.sleeps_after(12)


def test_a_warning_given_before_the_cluster_became_invalid_is_given_again():
    world = Pond(max_age="1h")
    world.wait(59)
    world.edit({"metadata": options(on_expiry="keep")})
    world.wait(600)
    world.edit({"metadata": options(on_expiry=None)})
    assert world.sleeps_after(12)


@pytest.mark.parametrize("with_conditions", [True, False])
@pytest.mark.parametrize("limit", ["idle_timeout", "max_age"])
def test_applying_the_manifest_does_not_wake_it_but_the_command_does(limit, with_conditions):
    world = Pond(
        Settings(gates=FeatureGates(ray_cluster_status_conditions=with_conditions)), **{limit: "30m"}
    )
    world.wait(30)
    world.apply(world.given | {"spec": world.given["spec"] | {"suspend": False}})
    world.wait(600)
    assert not world.awake
    world.edit(WAKE)
    assert world.sleeps_after(30)


@pytest.mark.parametrize("text", [None, "", "now", '{"age": {"since": "soon"}}', "[]"])
@pytest.mark.parametrize("limit", ["idle_timeout", "max_age"])
def test_removing_or_overwriting_the_note_restarts_the_clocks_of_a_running_cluster(limit, text):
    world = Pond(**{limit: "30m"})
    world.wait(29)
    world.edit({"metadata": {"annotations": {keys.EXPIRY: text}}})
    assert world.sleeps_after(30)


@pytest.mark.parametrize("limit", ["idle_timeout", "max_age"])
def test_a_new_rayjob_wakes_it_and_runs(limit):
    world = Pond(**{limit: "30m"})
    world.wait(40)
    world.submit("invalid", backoffLimit=-1)
    assert not world.awake
    job = world.submit()
    assert (world.awake, job.status.job_status, len(world.said("Waking"))) == (True, "RUNNING", 1)
    world.finish_job(job)
    assert world.sleeps_after(30)


def test_a_job_that_comes_while_the_pods_are_going_waits_for_the_next_head():
    world = Pond(idle_timeout="30m")
    world.hold_pods(stopping=True)
    world.wait(30)
    job = world.submit(submissionMode="HTTPMode")
    assert (world.cluster.status.state, job.status.job_deployment_status) == ("ready", "Initializing")
    world.hold_pods()
    world.settle()
    assert world.get(RayJob, "tally").status.job_status == "RUNNING"


def test_a_job_that_the_age_limit_found_does_not_wake_it():
    world = Pond(max_age="1h")
    world.hold_pods(starting=True)
    world.delete(*world.all(Pod, {keys.NODE_TYPE: "head"}))
    world.submit()
    world.wait(61)
    assert not world.awake
    assert "RayCluster pond is suspended" in world.get(RayJob, "tally").status.message


def noted(**note):
    annotations = options(idle_timeout="30m", max_age="8h")["annotations"]
    note = {"age": {"since": timestamp(at(-3600))}} | note
    return pond(metadata={"annotations": annotations | {keys.EXPIRY: json.dumps(note, separators=",:")}})


OVERDUE = {"since": timestamp(at(-3000)), "warned": timestamp(at(-1000))}


@pytest.mark.parametrize(("answer", "asleep"), [(IDLE, True), (NotAsked(), False)])
def test_a_restarted_operator_keeps_the_clock_and_hears_ray_first(answer, asleep):
    cluster = noted(idle=OVERDUE)
    later = after(cluster, decide(cluster, head(), activity=answer))
    assert is_asleep(later) == asleep
    assert asleep or expiry_note(later) == expiry_note(cluster)


def test_an_operator_that_was_down_at_the_time_of_the_warning_gives_it_first():
    cluster = noted(idle={"since": OVERDUE["since"]})
    actions = decide(cluster, head(), activity=IDLE)
    assert not is_asleep(after(cluster, actions))
    assert "ExpiresSoon" in [each.reason for each in actions if isinstance(each, RecordEvent)]
    assert wakes(actions) == [360]


def test_clocks_from_a_backup_count_from_the_new_cluster_and_head():
    long_ago = {"since": timestamp(at(-90_000)), "warned": timestamp(at(-80_000))}
    cluster = noted(age=long_ago, idle=long_ago)
    actions = decide(cluster, head(), activity=IDLE)
    note = expiry_note(after(cluster, actions))
    assert (note.age.since, note.idle.since, note.asleep) == (at(-7200), NOW, None)
    assert not any(isinstance(each, Delete) for each in actions)


@pytest.mark.parametrize(("now", "asking"), [(-641, (60, None)), (-640, (1, at(-640))), (0, (1, at(-640)))])
def test_ray_is_asked_once_a_minute_and_afresh_and_often_at_the_end(now, asking):
    cluster, asked = noted(idle=OVERDUE), []

    def answer(query, reader):
        asked.append((query.steady_seconds, query.freshness_key))
        return answer_from(query, Head(lambda: NOW).reply(query.call))

    pods = Snapshot([head().manifest()])
    controller = controller_for(RayCluster, Settings(), SimpleNamespace(answer=answer))
    assert SnapshotReader(pods, cluster, at(now), 0).observe(controller).activity == IDLE
    assert asked == [asking] * 2
