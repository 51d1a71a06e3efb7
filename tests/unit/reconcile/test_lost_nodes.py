"""Nodes die and their pods stay. Every wait is bounded, or says what it waits for and what ends it."""

import pytest

from rayreconcile import Job, RayCluster, StopJob, SubmitJob
from tests.support.clusters import group, pond_manifest, template
from tests.support.hostile import MODES, REDIS, World, running_job
from tests.support.jobs import SHARED, tally_manifest
from tests.support.services import greeter_manifest, image

HOLD = {"metadata": {"finalizers": ["example.com/hold"]}}
STICKING = {
    "on a lost node": lambda world, pod: world.lose_node(pod),
    "under a finalizer": lambda world, pod: world.patch(pod, HOLD),
}


def no_room(role):
    return lambda pod: (
        "0/3 nodes fit" if pod["metadata"]["labels"].get("ray.io/node-type", "submitter") == role else None
    )


@pytest.mark.parametrize("stick", STICKING.values(), ids=list(STICKING))
@pytest.mark.parametrize("role", ["worker", "head", "submitter"])
def test_a_stuck_pod_holds_a_retry_up_until_its_deadline_and_no_longer(role, stick):
    world = running_job(backoffLimit=2)
    stuck = world.pod(role)
    world.finish_job(world.job, "FAILED", "out of luck")
    if role == "submitter":  # It would otherwise be given time to copy the logs.
        world.delete(world.cluster)
    stick(world, stuck)
    if role == "head":
        world.delete(stuck)
    world.wait(29)
    assert world.stage == ("Retrying", 1)
    assert "\nNote from the operator: Waiting for the " in world.job.status.message
    assert "Note" not in world.says(world.job, "Retried")

    assert world.wait(1).stage == ("Running", 1)
    assert [each.name for each in world.all(Job)] == ["tally"]
    [warning] = world.warned("PodStuckTerminating")
    assert f"{stuck.name} on the node {stuck.spec.node_name}" in warning


SUSPENDED = {
    "cluster": (pond_manifest(), lambda world: world.cluster, "RayClusterSuspended"),
    "job": (tally_manifest(), lambda world: world.job, "Suspended"),
    "service": (greeter_manifest(), lambda world: world.service, "Suspended"),
}


@pytest.mark.parametrize(("manifest", "find", "condition"), SUSPENDED.values(), ids=list(SUSPENDED))
def test_and_likewise_a_suspension(manifest, find, condition):
    world = World().start(manifest)
    stuck = world.pod("worker")
    world.lose_node(stuck)
    world.patch(find(world), {"spec": {"suspend": True}})
    world.wait(29)
    assert not [
        each for each in find(world).status.conditions if (each.type, each.status) == (condition, "True")
    ]
    assert not world.warned("PodStuckTerminating")

    assert world.wait(1).says(find(world), condition).startswith("True")
    [warning] = world.wait(600).warned("PodStuckTerminating")
    assert stuck.name in warning
    assert "may still be running" in warning


def test_a_cluster_that_a_finalizer_holds_is_named():
    world = running_job("HTTPMode", backoffLimit=1)
    world.patch(world.cluster, HOLD)
    world.finish_job(world.job, "FAILED")
    assert world.wait(600).stage == ("Retrying", 1)
    assert world.job.status.message.endswith("its finalizers are removed: example.com/hold")


def test_and_so_it_is_for_a_service():
    world = World().start(greeter_manifest())
    world.patch(world.cluster, HOLD)
    world.patch(world.service, {"spec": {"suspend": True}})
    assert world.wait(600).says(world.service, "Suspending").endswith("are removed: example.com/hold")


LOSSES = {
    "evicted": (lambda world, head: world.evict_pod(head), "was evicted (EvictionByEvictionAPI: "),
    "preempted": (lambda world, head: world.evict_pod(head, preempted=True), "was preempted ("),
    "deleted": (lambda world, head: world.delete(head), "was deleted"),
    "failed": (lambda world, head: world.fail_pod(head, exit_code=137), "exit code 137"),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("lose", "cause"), LOSSES.values(), ids=list(LOSSES))
def test_losing_the_head_fails_the_attempt_at_once_with_the_cause(mode, lose, cause):
    world = running_job(mode, backoffLimit=3)
    world.leave_unschedulable(no_room("head"))
    lose(world, world.pod("head"))
    world.settle()
    assert world.stage == ("Initializing", 1)
    assert cause in world.says(world.job, "Retried")
    assert "0/3 nodes fit" in world.wait(360).job.status.message

    world.leave_unschedulable(None)
    assert world.wait(1).stage == ("Running", 1)


def test_a_head_that_vanishes_unseen_is_said_to_be_evicted_preempted_or_deleted():
    world = running_job()
    world.leave_unschedulable(no_room("head"))
    world._server.delete(world.manifest(head := world.pod("head")), at_once=True)
    assert world.wait(1).stage == ("Failed", 1)
    assert f"{head.name} is gone: it was evicted, preempted or deleted" in world.job.status.message


def test_ray_crashing_in_place_is_a_loss_too():
    world = running_job("HTTPMode")
    world.fail_pod(world.pod("head"), container="ray", exit_code=137, reason="OOMKilled")
    assert world.wait(1).stage == ("Failed", 1)
    assert "exit code 137 (OOMKilled)" in world.job.status.message


@pytest.mark.parametrize("mode", MODES)
def test_silence_from_a_head_on_a_lost_node_fails_the_attempt_after_a_minute(mode):
    world = running_job(mode, backoffLimit=1)
    node = world.lose_node(world.pod("head"))
    assert world.wait(59).stage == ("Running", 0)
    assert node in world.job.status.message
    assert world.wait(1).stage == ("Retrying", 1)
    assert f"on the node {node} is cut off" in world.job.status.message
    assert world.wait(30).stage == ("Running", 1)


@pytest.mark.parametrize("mode", MODES)
def test_a_node_that_is_back_within_the_minute_costs_nothing(mode):
    world = running_job(mode)
    node = world.lose_node(world.pod("head"))
    world.wait(59).restore_node(node)
    assert (world.wait(600).stage, world.job.status.message) == (("Running", 0), "")


@pytest.mark.parametrize("lose", [World.evict_pod, World.lose_node])
def test_a_fault_tolerant_head_keeps_its_wait(lose):
    world = running_job("HTTPMode", cluster=REDIS, backoffLimit=1)
    world.leave_unschedulable(no_room("head"))
    lose(world, world.pod("head"))
    assert world.wait(299).stage == ("Running", 0)
    assert "The head pod is not ready: " in world.job.status.message
    assert world.wait(1).job.status.reason == "JobStatusCheckTimeoutExceeded"


@pytest.mark.parametrize("job_id", [None, "chosen"])
def test_a_job_that_was_never_submitted_waits_for_the_next_head(job_id):
    world = World().start(pond_manifest())
    world.leave_unschedulable(no_room("head"))
    world.evict_pod(world.pod("head"))
    world.start(tally_manifest(submissionMode="HTTPMode", jobId=job_id, **SHARED)).wait(600)
    assert (world.job.status.failed, world.job.status.message) == (
        0,
        "The head pod is not ready: 0/3 nodes fit",
    )

    world.leave_unschedulable(None)
    assert world.wait(1).job.status.job_status == "RUNNING"
    assert len([each for each in world.effects if isinstance(each, SubmitJob)]) == 1


NAMED = {"head": {"template": template() | {"metadata": {"name": "the-head"}}}}


@pytest.mark.parametrize(("fields", "why"), [(REDIS, "one store"), (NAMED, "one name")])
def test_a_head_that_must_be_gone_first_is_named_with_its_node_and_the_way_out(fields, why):
    world = World().start(pond_manifest(**fields))
    node = world.lose_node(head := world.pod("head"))
    assert world.wait(379).says(world.cluster, "HeadPodReady").startswith("False/HeadPodNotFound")
    assert not world.warned("HeadPodStuckTerminating")

    [warning] = world.wait(1).warned("HeadPodStuckTerminating")
    assert all(each in warning for each in (head.name, node, why, "node.kubernetes.io/out-of-service"))
    assert world.says(world.cluster, "HeadPodReady") == f"False/HeadPodStuckTerminating: {warning}"
    assert (world.wait(3600).cluster.status.reason, len(world.pods("head"))) == (warning, 1)

    world.restore_node(node)
    assert (world.wait(1).pod("head").ready, world.cluster.status.reason) == (True, "")


def test_any_other_head_is_replaced_at_its_deadline_with_a_warning():
    world = World().start(pond_manifest())
    world.lose_node(head := world.pod("head"))
    assert (len(world.wait(379).pods("head")), len(world.wait(1).pods("head"))) == (1, 2)
    assert head.name in world.warned("PodStuckTerminating")[0]


@pytest.mark.parametrize("reason", ["OutOfcpu", "Evicted"])
def test_a_sidecars_head_that_the_kubelet_refuses_is_replaced(reason):
    world = World()
    world.hold_pods(starting=True)
    world.start(tally_manifest(submissionMode="SidecarMode"))
    world.fail_pod(world.pod("head"), reason=reason)
    world.hold_pods()
    assert (world.wait(1).stage, len(world.created("RayCluster"))) == (("Running", 0), 1)


def crash(world):
    world.fail_pod(world.pod("head"), container="ray", exit_code=3)


def leave_no_room(world):
    world.leave_unschedulable(no_room("head"))
    world.delete(world.pod("head"))


CAUSES = {
    "an unschedulable head": (leave_no_room, "HeadPodReady", "False/Unschedulable", "0/3 nodes fit"),
    "a crashing head": (
        crash,
        "HeadPodReady",
        "False/CrashLoopBackOff",
        "ray: it last ended with exit code 3",
    ),
    "a head on a lost node": (
        lambda world: world.lose_node(world.pod("head")),
        "HeadPodReady",
        "False/NodeUnreachable",
        "evicts it",
    ),
    "a worker on one": (
        lambda world: world.lose_node(world.pod("worker")),
        "WorkersReady",
        "False/NodeUnreachable",
        "on the node node-",
    ),
}


@pytest.mark.parametrize(("cause", "condition", "reason", "words"), CAUSES.values(), ids=list(CAUSES))
def test_status_gives_the_real_cause(cause, condition, reason, words):
    world = World().start(pond_manifest())
    cause(world)
    said = world.wait(60).says(world.get(RayCluster, "pond"), condition)
    assert said.startswith(reason)
    assert words in said


@pytest.mark.parametrize("hosts", [1, 2])
@pytest.mark.parametrize(
    "leave", [World.delete, lambda world, pod: world.fail_pod(pod, container="ray")], ids=["deleted", "ended"]
)
def test_no_two_pods_that_may_run_have_one_index(hosts, leave):
    pod = template({"restartPolicy": "Never"})
    pod["spec"]["containers"].append({"name": "shipper", "image": "any"})
    world = World().start(pond_manifest(group(numOfHosts=hosts, template=pod)))

    def indices():
        return sorted(int(each.labels["ray.io/worker-group-replica-index"]) for each in world.pods("worker"))

    world.hold_pods(stopping=True)
    leave(
        world,
        next(
            each for each in world.pods("worker") if each.labels["ray.io/worker-group-replica-index"] == "0"
        ),
    )
    world.settle()
    assert indices() == sorted([0, 1, 2] * hosts)

    world.hold_pods()
    world.settle()
    world.patch(world.cluster, [{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 3}])
    world.settle()
    assert indices() == sorted([0, 1, 2] * hosts)


def test_a_job_that_the_sidecar_saw_succeed_is_not_run_again_for_an_evicted_head():
    world = running_job("SidecarMode", backoffLimit=1)
    world.fail_pod(world.pod("head"), container="ray-job-submitter", exit_code=0)
    world.hold_pods(stopping=True)
    world.evict_pod(world.pod("head"))
    assert world.wait(1).stage == ("Complete", 0)


def test_a_failed_sidecar_beside_a_silent_ray_fails_the_attempt_after_a_minute():
    world = running_job("SidecarMode", backoffLimit=1)
    world.answer_for_ray(lambda _: (503, b"no healthy upstream"))
    world.fail_pod(world.pod("head"), container="ray-job-submitter", exit_code=1)
    assert world.wait(59).stage == ("Running", 0)
    assert "It is not restarted, so delete the pod" in world.job.status.message
    assert "exit code 1 (Error), and Ray does not answer" in world.wait(5).says(world.job, "Retried")


def test_a_job_that_was_given_up_is_stopped_when_its_head_comes_back():
    world = World().start(pond_manifest()).start(tally_manifest(**SHARED, shutdownAfterJobFinishes=None))
    node = world.lose_node(world.pod("head"))
    verdict = world.wait(70).job.status
    assert world.stage == ("Failed", 1)
    world.restore_node(node)
    assert world.wait(60).job.status == verdict
    assert len([each for each in world.effects if isinstance(each, StopJob)]) == 1


def test_a_pod_that_never_starts_is_named():
    world = World()
    world.hold_pods(starting=True)
    assert world.start(tally_manifest()).wait(119).job.status.message == ""
    assert f"kubectl describe pod {world.pod('head').name}" in world.wait(1).job.status.message


def test_an_interactive_job_says_that_its_head_is_cut_off():
    world = World().start(tally_manifest(submissionMode="InteractiveMode", jobId=None, entrypoint=None))
    world.lose_node(world.pod("head"))
    assert "is cut off" in world.wait(60).job.status.message


def test_a_service_says_why_it_has_no_pods():
    world = World()
    world.admit_with(lambda _, manifest: "exceeded quota" if manifest["kind"] == "Pod" else None)
    assert "exceeded quota" in world.start(greeter_manifest()).says(world.service, "Ready")


def test_and_why_its_applications_do_not_start():
    world = World().start(greeter_manifest())
    serving, deploying = world.cluster.name, b'{"applications": {"hello": {"status": "DEPLOYING"}}}'
    world.leave_unschedulable(no_room("worker"))
    world.answer_for_ray(
        lambda request: (200, deploying) if request.method == "GET" and serving not in repr(request) else None
    )
    world.patch(world.service, {"spec": image("2")})
    assert "0/3 nodes fit" in world.wait(100).says(world.service, "UpgradeInProgress")
