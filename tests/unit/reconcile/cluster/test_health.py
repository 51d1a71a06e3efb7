"""What a pod's status proves, and the words in which users are told."""

import pytest

from rayreconcile.reconcile.cluster import health
from tests.support.clusters import NOW, after, at, conditions, decide, ended, head, pod_changes, pond, worker


def exited(code, name="ray", **end):
    return {"name": name, "state": {"terminated": {"exitCode": code, **end}}}


def waiting(reason, name="ray", **fields):
    return {"name": name, "state": {"waiting": {"reason": reason}}, **fields}


def stating(kind, status, **fields):
    return {"conditions": [{"type": kind, "status": status, **fields}]}


@pytest.mark.parametrize(
    ("policy", "code", "replaced"),
    [
        ("Always", 0, False),
        ("Always", 1, False),
        ("OnFailure", 0, True),
        ("OnFailure", 1, False),
        ("Never", 0, True),
        ("Never", 1, True),
    ],
)
def test_a_worker_is_replaced_only_if_the_kubelet_will_not_restart_ray(policy, code, replaced):
    stopped = worker("a", status=ended(exit_code=code, phase="Running"), restart_policy=policy)
    assert ("-a" in pod_changes(decide(pond(), head(), stopped, worker("b", 1)))) is replaced


REFUSED = {"phase": "Failed", "reason": "OutOfcpu"}
NEVER_RAN = {
    "it was deleted while it had no node": (stating("PodScheduled", "False"), 5, True),
    "it may yet get one": (stating("PodScheduled", "False"), None, False),
    "it was deleted on its node": (stating("PodScheduled", "True"), 5, False),
    "it was deleted, and says nothing": ({"phase": "Pending"}, 5, False),
    "the kubelet had no room": (REFUSED, None, True),
    "the kubelet rejected it in words": ({"phase": "Failed", "message": "Pod was rejected: no"}, None, True),
    "it failed for another reason": ({"phase": "Failed", "reason": "Evicted"}, None, False),
    "it has not failed": (REFUSED | {"phase": "Pending"}, None, False),
    "it had an address before the refusal": (REFUSED | {"podIP": "192.0.2.1"}, None, False),
    "Ray was still waiting": (REFUSED | {"containerStatuses": [waiting("")]}, None, True),
    "the kubelet never knew Ray's container": (
        REFUSED | {"containerStatuses": [exited(137, reason="ContainerStatusUnknown")]},
        None,
        True,
    ),
    "Ray has exited": (REFUSED | {"containerStatuses": [exited(1)]}, None, False),
    "Ray still runs": (REFUSED | {"containerStatuses": [{"name": "ray"}]}, None, False),
    "Ray was restarted": (REFUSED | {"containerStatuses": [waiting("", restartCount=1)]}, None, False),
    "Ray ended earlier": (
        REFUSED | {"containerStatuses": [waiting("", lastState=exited(1)["state"])]},
        None,
        False,
    ),
}


@pytest.mark.parametrize(("status", "ends_in", "proven"), NEVER_RAN.values(), ids=NEVER_RAN)
def test_a_head_counts_as_never_started_only_with_proof(status, ends_in, proven):
    assert health.found_no_node(head(status=status, ends_in=ends_in)) is proven


CUT_OFF = {
    "Ready was taken from ready containers": ({"status": "False"}, "True", True),
    "a readiness gate holds it back": (
        {"status": "False", "reason": "ReadinessGatesNotReady"},
        "True",
        False,
    ),
    "its containers are unready too": ({"status": "False"}, "False", False),
    "it is ready": ({"status": "True"}, "True", False),
    "nothing is said of Ready": (None, "True", False),
}


@pytest.mark.parametrize(("ready", "containers", "blamed"), CUT_OFF.values(), ids=CUT_OFF)
def test_the_node_is_blamed_only_if_nothing_else_explains_an_unready_pod(ready, containers, blamed):
    stated = [
        {"type": "ContainersReady", "status": containers},
        *([ready | {"type": "Ready"}] if ready else []),
    ]
    assert health.node_is_unreachable(head(status={"phase": "Running", "conditions": stated})) is blamed


DEATHS = {
    "a reason without a message": ({"reason": "Evicted"}, "Evicted"),
    "no container says anything": ({}, "the pod's phase is Failed"),
    "an init container that did its work": (
        {"initContainerStatuses": [exited(0, "fetch")]},
        "the pod's phase is Failed",
    ),
    "one that failed": (
        {"initContainerStatuses": [exited(2, "fetch")]},
        "container fetch ended with exit code 2",
    ),
    "a failure outranks a clean exit": (
        {"containerStatuses": [exited(0), exited(137, "shipper", reason="OOMKilled")]},
        "container shipper ended with exit code 137 (OOMKilled)",
    ),
}


@pytest.mark.parametrize(("status", "cause"), DEATHS.values(), ids=DEATHS)
def test_the_cause_of_death_names_the_culprit(status, cause):
    assert health.cause_of_death(head(status=status | {"phase": "Failed"})) == cause


TARGETED = stating("DisruptionTarget", "True", reason="TerminationByKubelet")
DISRUPTIONS = {
    "an eviction that may yet be called off": (TARGETED, None, ""),
    "one that is under way": (TARGETED, 5, "was evicted (TerminationByKubelet)"),
    "one that has ended the pod": (
        TARGETED | {"phase": "Failed"},
        None,
        "was evicted (TerminationByKubelet)",
    ),
    "a deletion after one was called off": (stating("DisruptionTarget", "False"), 5, "was deleted"),
    "the deletion of a pod that had failed": ({"phase": "Failed"}, 5, ""),
    "a pod that is left alone": ({"phase": "Running"}, None, ""),
}


@pytest.mark.parametrize(("status", "ends_in", "words"), DISRUPTIONS.values(), ids=DISRUPTIONS)
def test_kubernetes_is_blamed_only_for_a_pod_that_it_took_away(status, ends_in, words):
    assert health.disruption(head(status=status, ends_in=ends_in)) == words


STOPPAGES = {
    "a crash that will be restarted": (
        {"containerStatuses": [exited(1, message="no disk")]},
        ("Error", "ray: no disk; exit code 1"),
    ),
    "a crash with a reason": (
        {"containerStatuses": [exited(137, reason="OOMKilled")]},
        ("OOMKilled", "ray: exit code 137 (OOMKilled)"),
    ),
    "a clean exit": ({"containerStatuses": [exited(0, "shipper")]}, None),
    "an init container between two tries": ({"initContainerStatuses": [exited(1, "fetch")]}, None),
}


@pytest.mark.parametrize(("status", "expected"), STOPPAGES.values(), ids=STOPPAGES)
def test_which_exits_are_reported_as_holding_a_pod_up(status, expected):
    assert health.obstacle(head(status=status)) == expected


@pytest.mark.parametrize(("grace", "deadline"), [(30, 0), (0, 30)], ids=["ordinary", "forced"])
def test_a_forced_deletion_is_awaited_for_as_long_as_the_containers_may_run(grace, deadline):
    assert health.deletion_deadline(head(ends_in=0, deletionGracePeriodSeconds=grace)) == at(deadline)


@pytest.mark.parametrize(
    ("count", "named"), [(5, "w0, w1, w2, w3, w4"), (7, "w0, w1, w2, w3, w4 and 2 more")]
)
def test_the_warning_names_five_stuck_pods_and_none_that_has_ended_or_has_time_left(count, named):
    stuck = [worker(f"w{number}", ends_in=0) for number in range(count)]
    others = [worker("ended", ends_in=0, status=ended()), worker("early", ends_in=1)]
    [warning] = health.warn_of_overdue([*others, *stuck], NOW)
    assert warning.message.startswith(f"No longer waiting for the pod {named}, which is past")


def unready(reason, *containers, phase="Running"):
    return stating("Ready", "False", reason=reason) | {"phase": phase, "containerStatuses": list(containers)}


HEAD_REASONS = {
    "a container that has completed": (
        unready("ContainersNotReady", {"name": "ray"}, exited(0, "shipper", reason="Completed")),
        "Completed",
    ),
    "one that is being made": (
        unready("ContainersNotReady", waiting("ContainerCreating")),
        "ContainerCreating",
    ),
    "all run, and a probe fails": (unready("ContainersNotReady", {"name": "ray"}), "ContainersNotReady"),
    "a gate outranks a container": (
        unready("ReadinessGatesNotReady", waiting("ContainerCreating")),
        "ReadinessGatesNotReady",
    ),
    "a dead head keeps Kubernetes' reason": (unready("PodCompleted", phase="Succeeded"), "PodCompleted"),
    "or gets ours": ({"phase": "Failed"}, "PodFailed"),
}


@pytest.mark.parametrize(("status", "reason"), HEAD_REASONS.values(), ids=HEAD_REASONS)
def test_the_reason_that_an_unready_head_is_given(status, reason):
    assert conditions(after(pond(), decide(pond(), head(status=status))))["HeadPodReady"].reason == reason


RAY, SUBMITTER = {"name": "ray", "ready": True}, "ray-job-submitter"
SIDECARS = {
    "only the submitter has ended": (unready("", RAY, exited(0, SUBMITTER)), "True"),
    "Ray is not ready either": (unready("", {"name": "ray"}, exited(0, SUBMITTER)), "False"),
    "the submitter has yet to start": (unready("", RAY, waiting("", SUBMITTER)), "False"),
    "another container has ended": (unready("", RAY, exited(0, "shipper")), "False"),
    "the pod does not run": (unready("", RAY, exited(0, SUBMITTER), phase="Pending"), "False"),
}


@pytest.mark.parametrize(("status", "provisioned"), SIDECARS.values(), ids=SIDECARS)
def test_a_submitter_that_ends_early_does_not_keep_its_cluster_from_being_provisioned(status, provisioned):
    actions = decide(pond(), head(status=status), worker("a"), worker("b", 1))
    assert conditions(after(pond(), actions))["RayClusterProvisioned"].status == provisioned
