import pytest

from rayreconcile.actions import Create, Delete, Failure, Patch, WriteStatus
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.templates import Container
from tests.support import clusters
from tests.support.clusters import (
    NOW,
    after,
    at,
    conditions,
    created,
    decide,
    ended,
    group,
    head,
    pod_changes,
    pond,
    stored,
    template,
    warnings,
    worker,
)

PODS = (head(), worker("a"), worker("b", 1))
NO_CONDITIONS = Settings(gates=FeatureGates(ray_cluster_status_conditions=False))


def reported(cluster, *pods, **observed):
    return after(cluster, decide(cluster, *pods, **observed))


def edited(cluster, *groups, **spec):
    metadata = {"generation": cluster.metadata.generation + 1, "annotations": cluster.annotations}
    return pond(*groups, status=cluster.status.to_wire(), metadata=metadata, **spec)


def verdict(cluster, condition):
    return conditions(cluster)[condition].status, conditions(cluster)[condition].reason


READY = reported(pond(), *PODS)


def test_a_ready_cluster():
    status = READY.status
    assert (status.state, status.ready_worker_replicas, status.desired_cpu) == ("ready", 2, "2")
    assert (status.head.pod_name, status.endpoints["dashboard"]) == ("head", "8265")
    true = {each.type for each in status.conditions if each.status == "True"}
    details = {"HeadPodReady", "RayClusterProvisioned", "SpecValid", "WorkersReady", "PodsUpToDate"}
    assert true == {"Ready", *details}


def test_a_settled_cluster_needs_nothing():
    assert decide(READY, *PODS, now=at(9999)) == []


def test_nor_does_one_whose_crd_drops_our_fields():
    kept = {
        key: value
        for key, value in READY.status.to_wire().items()
        if key not in ("groupReplicas", "totalResources")
    }
    assert decide(pond(status=kept), *PODS, now=at(9999)) == []


def test_the_head_alone_is_not_provisioned():
    cluster = reported(pond(), head())
    assert (cluster.status.state, verdict(cluster, "RayClusterProvisioned")[0]) == ("", "False")


def test_status_follows_the_pods_after_the_first_start():
    refusal = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "no room"}
    stuck = [worker(name, status={"conditions": [refusal]}) for name in "ab"]
    cluster = reported(READY, head(), *stuck, now=at(60))
    assert (cluster.status.state, cluster.status.ready_worker_replicas) == ("ready", 0)
    assert verdict(cluster, "WorkersReady") == ("False", "Unschedulable")
    assert conditions(cluster)["WorkersReady"].message == "group small: no room"
    assert conditions(cluster)["WorkersReady"].last_transition_time == at(60)
    assert conditions(cluster)["RayClusterProvisioned"].last_transition_time == at(0)


@pytest.mark.parametrize(("waiting", "reason"), [("CrashLoopBackOff",) * 2, ("not a reason!", "Unknown")])
def test_an_unready_head_gives_its_containers_reason(waiting, reason):
    status = {
        "conditions": [{"type": "Ready", "status": "False", "reason": "ContainersNotReady", "message": "m"}],
        "containerStatuses": [{"name": "ray", "state": {"waiting": {"reason": waiting, "message": "why"}}}],
    }
    found = conditions(reported(pond(), head(status=status)))["HeadPodReady"]
    assert (found.reason, found.message) == (reason, "m; ray: why")


def test_totals_use_the_clamped_size_and_one_of_them_counts_sidecars():
    status = reported(pond(group(replicas=9), enableInTreeAutoscaling=True)).status
    assert (status.desired_worker_replicas, status.desired_cpu) == (4, "4")
    assert status.total_resources == {"cpu": "4500m", "memory": "512Mi"}


@pytest.mark.parametrize(
    ("setting", "cpu"), [("", "2"), ("head_sidecar_containers", "12"), ("worker_sidecar_containers", "22")]
)
def test_the_total_counts_configured_sidecars(setting, cpu):
    sidecar = Container.model_validate({"name": "extra", "resources": {"limits": {"cpu": "10"}}})
    settings = Settings(**{setting: (sidecar,)} if setting else {})
    actions = decide(pond(group(replicas=2)), settings=settings)
    assert [each.status["totalResources"] for each in actions if isinstance(each, WriteStatus)] == [
        {"cpu": cpu}
    ]


def test_counts_fit_their_fields():
    assert reported(pond(group(maxReplicas=2**31 - 1, numOfHosts=4))).status.max_worker_replicas == 2**31 - 1


def test_a_missing_service_suppresses_nothing_and_its_endpoints_go():
    status = reported(READY, *PODS, services=()).status
    assert (status.ready_worker_replicas, status.endpoints) == (2, {})


def test_a_refused_pod_is_reported_in_words_that_do_not_change_between_tries():
    def refused(seed):
        [create] = [each for each in decide(READY, *PODS[:2], seed=seed) if isinstance(each, Create)]
        return (Failure(create, f'pods "{create.target.name}" is forbidden', 403),)

    cluster = reported(READY, *PODS[:2], failures=refused(1))
    assert verdict(cluster, "ReplicaFailure") == ("True", "FailedCreateWorkerPod")
    assert not any(isinstance(each, WriteStatus) for each in decide(cluster, *PODS[:2], failures=refused(2)))
    assert "ReplicaFailure" not in conditions(reported(cluster, *PODS))


def test_a_refused_service_is_the_reason():
    [create, *_] = [each for each in decide(pond(), services=()) if isinstance(each, Create)]
    cluster = reported(pond(), services=(), failures=(Failure(create, "port 0 is invalid", 422),))
    assert cluster.status.reason == "Cannot create Service: port 0 is invalid"


NO_ROOM = {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]}
HELD_UP = (*PODS[:2], worker("b", 1, status=NO_ROOM))
WRITES = {
    "a first status can wait": (pond(), (), True),
    "so can a count": (READY, PODS[:2], True),
    "and a first start that is held up": (pond(), HELD_UP, True),
    "and progress after a setback": (reported(READY, *HELD_UP), HELD_UP[::2], True),
    "a setback cannot": (READY, HELD_UP, False),
    "readiness cannot": (pond(), PODS, False),
    "nor the answer to an edit": (edited(READY, group(replicas=4)), PODS, False),
    "nor a fault in the spec": (pond(group(minReplicas=5)), (), False),
}


@pytest.mark.parametrize(("cluster", "pods", "routine"), WRITES.values(), ids=WRITES)
def test_which_writes_are_routine(cluster, pods, routine):
    assert [each.routine for each in decide(cluster, *pods) if isinstance(each, WriteStatus)] == [routine]


def test_an_invalid_spec_is_reported_once_and_can_be_repaired():
    actions = decide(pond(group(minReplicas=5)))
    invalid = after(pond(group(minReplicas=5)), actions)
    assert (created(actions, "Pod"), warnings(actions)) == ([], ["InvalidRayClusterSpec"])
    assert verdict(invalid, "SpecValid") == ("False", "InvalidRayClusterSpec")
    assert not any(isinstance(each, WriteStatus) for each in decide(invalid, now=at(9)))
    repaired = reported(edited(invalid), *PODS).status
    assert (repaired.state, repaired.reason, repaired.observed_generation) == ("ready", "", 2)


def test_an_edit_that_restarts_nothing_is_reported():
    cluster = reported(edited(READY, group(template=template(image="ray:two"))), *PODS)
    assert verdict(cluster, "PodsUpToDate")[0] == "False"
    assert "small" in conditions(cluster)["PodsUpToDate"].message


@pytest.mark.parametrize("groups", [[], [group(minReplicas=5)]], ids=["valid", "invalid"])
def test_suspension_is_recorded_first_and_ends_with_the_last_pod(groups):
    cluster = edited(READY, *groups, suspend=True)
    assert pod_changes(decide(cluster, *PODS)) == []
    cluster = reported(cluster, *PODS)
    assert pod_changes(decide(cluster, *PODS)) == ["-head", "-a", "-b"]
    cluster = reported(cluster, worker("a", ends_in=5))
    assert (cluster.status.state, verdict(cluster, "RayClusterSuspending")[0]) == ("ready", "True")
    cluster = reported(cluster)
    assert cluster.status.state == "suspended"
    held = [verdict(cluster, f"RayCluster{each}")[0] for each in ("Suspending", "Suspended", "Provisioned")]
    assert held == ["False", "True", "False"]
    assert pod_changes(decide(cluster)) == []


def test_a_suspension_that_was_called_off_still_runs_to_its_end():
    suspending = reported(edited(READY, suspend=True), *PODS)
    assert pod_changes(decide(edited(suspending), *PODS[:2])) == ["-head", "-a"]


@pytest.mark.parametrize("suspend", [False, None])
def test_resuming(suspend):
    resumed = reported(edited(reported(pond(suspend=True)), suspend=suspend))
    assert (resumed.status.state, verdict(resumed, "RayClusterSuspended")[0]) == ("", "False")
    assert pod_changes(decide(resumed)) == ["+headgroup", "+small", "+small"]


def test_without_conditions_pods_go_at_once():
    actions = decide(pond(suspend=True), *PODS, settings=NO_CONDITIONS)
    assert pod_changes(actions) == ["-head", "-a", "-b"]
    suspended = reported(pond(suspend=True), settings=NO_CONDITIONS)
    assert (suspended.status.state, suspended.status.conditions) == ("suspended", ())


def unready_head(status):
    return conditions(reported(pond(), head(status=status)))["HeadPodReady"]


def not_ready(reason, *containers):
    ready = {"type": "Ready", "status": "False", "reason": reason, "message": "said"}
    return {"phase": "Running", "conditions": [ready], "containerStatuses": list(containers)}


RUNS = {"name": "first", "state": {"running": {}}}
HEAD_REASONS = {
    "no condition yet": ({"phase": "Pending"}, "Unknown", ""),
    "the pod's own reason": (not_ready("NodeLost"), "NodeLost", "said"),
    "every container runs": (not_ready("ContainersNotReady", RUNS), "ContainersNotReady", "said"),
    "the first that has ended": (
        not_ready(
            "ContainersNotReady",
            RUNS,
            {
                "name": "ray",
                "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled", "message": "full"}},
            },
        ),
        "OOMKilled",
        "said; ray: full; exit code 137 (OOMKilled)",
    ),
    "no node": (
        {"conditions": [{"type": "PodScheduled", "status": "False", "message": "no room"}]},
        "Unschedulable",
        "no room",
    ),
}


@pytest.mark.parametrize(("status", "reason", "message"), HEAD_REASONS.values(), ids=HEAD_REASONS)
def test_why_the_head_is_not_ready(status, reason, message):
    found = unready_head(status)
    assert (found.status, found.reason, found.message) == ("False", reason, message)


NEVER_READY = {
    "the head is unready": (pond(), (head(status={"phase": "Running"}), *PODS[1:])),
    "the head is missing": (pond(), PODS[1:]),
    "it is being suspended": (pond(suspend=True), PODS),
    "the spec is invalid": (pond(group(labels={"/": ""})), PODS),
}


@pytest.mark.parametrize(("cluster", "pods"), NEVER_READY.values(), ids=NEVER_READY)
def test_ready_workers_alone_do_not_make_a_cluster_ready(cluster, pods):
    assert reported(cluster, *pods).status.state == ""


SMALL_AND_LARGE = pond(group(replicas=1), group("large", replicas=1))
FAILED = worker("b", 1, status=ended())
WORKERS = {
    "all are ready": (pond(), PODS, ("True", "AllWorkersReady")),
    "one is starting": (pond(), PODS[:2], ("False", "WorkersStarting")),
    "one has failed": (pond(), (*PODS[:2], FAILED), ("False", "PodFailed")),
    "its replacement is on its way": (reported(pond(), *PODS[:2], FAILED), PODS[:2], ("False", "PodFailed")),
    "a cause outranks an ordinary start": (
        SMALL_AND_LARGE,
        (head(), worker("b", cluster=SMALL_AND_LARGE, of=1, status=NO_ROOM)),
        ("False", "Unschedulable"),
    ),
    "a ready pod is not the cause": (
        pond(),
        (
            head(),
            worker(
                "a",
                status=clusters.READY
                | {"containerStatuses": [{"name": "x", "state": {"waiting": {"reason": "Odd"}}}]},
            ),
        ),
        ("False", "WorkersStarting"),
    ),
    "the cluster is suspended": (pond(suspend=True), PODS, ("False", "RayClusterSuspended")),
}


@pytest.mark.parametrize(("cluster", "pods", "expected"), WORKERS.values(), ids=WORKERS)
def test_why_the_workers_are_not_ready(cluster, pods, expected):
    assert verdict(reported(cluster, *pods), "WorkersReady") == expected


REFUSED = {
    "a head's delete": (Delete(PODS[0].ref, subject="HeadPod"), "FailedDeleteHeadPod"),
    "the delete of all": (Delete(PODS[0].ref, subject="Pod"), "FailedDeleteAllPods"),
    "a patch is no replica's failure": (Patch(PODS[0].ref, {}), None),
    "nor is another kind": (Delete(pond().ref), None),
}


@pytest.mark.parametrize(("action", "reason"), REFUSED.values(), ids=REFUSED)
def test_the_reason_of_a_replica_failure(action, reason):
    cluster = reported(pond(), *PODS, failures=(Failure(action, "pod head: no", 403),))
    found = conditions(cluster).get("ReplicaFailure")
    assert (found and (found.reason, found.message)) == (reason and (reason, f"{reason}\npod head: no"))
    assert bool(cluster.status.reason) == (action.target.resource.kind != "Pod")


def test_only_a_change_into_a_state_is_timed():
    assert reported(pond()).status.state_transition_times == {}
    assert reported(READY, *PODS[:2], now=at(60)).status.state_transition_times == {"ready": NOW}


def test_a_refused_size_is_neither_kept_nor_added_up():
    status = reported(edited(READY, group(replicas=10**5, maxReplicas=10**5)), *PODS).status
    assert (status.group_replicas, status.total_resources) == ({"small": 2}, {})


def test_the_total_follows_an_edit():
    assert str(reported(edited(READY, group(replicas=4)), *PODS).status.total_resources["cpu"]) == "4"


SERVICES = {
    "a headless one has the pod's address": ({"clusterIP": "None"}, {}, ("10.0.0.1", "8265")),
    "the target port counts": ({"clusterIP": "10.9.9.9"}, {"targetPort": 80}, ("10.9.9.9", "80")),
    "unless there is a node port": (
        {"clusterIP": "10.9.9.9"},
        {"targetPort": 80, "nodePort": 30080},
        ("10.9.9.9", "30080"),
    ),
}


@pytest.mark.parametrize(("spec", "port", "expected"), SERVICES.values(), ids=SERVICES)
def test_the_addresses_come_from_the_service(spec, port, expected):
    ports = [{"name": "dashboard", "port": 8265} | port, {"port": 1}]
    service = stored(Service, head_service(pond(), DEFAULTS), spec=spec | {"ports": ports})
    status = reported(pond(), head(status=clusters.READY | {"podIP": "10.0.0.1"}), services=(service,)).status
    assert (status.head.service_ip, status.endpoints) == (expected[0], {"dashboard": expected[1]})


def test_a_ready_cluster_needs_no_conditions():
    cluster = reported(pond(), *PODS, settings=NO_CONDITIONS)
    assert (cluster.status.state, cluster.status.conditions) == ("ready", ())
    assert reported(cluster, *PODS[:2], settings=NO_CONDITIONS).status.ready_worker_replicas == 1


def test_a_head_that_is_replaced_anyway_gets_no_warning_about_its_autoscaler():
    cluster = pond(enableInTreeAutoscaling=True, gcsFaultToleranceOptions={})
    spent = head(cluster, status=ended("autoscaler", phase="Running"), restart_policy="Never")
    assert warnings(decide(cluster, spent)) == []


def test_the_first_start_is_provisioned_and_timed():
    cluster = reported(pond(), *PODS)
    assert (verdict(cluster, "RayClusterProvisioned")[0], cluster.status.state_transition_times) == (
        "True",
        {"ready": NOW},
    )


def test_a_resumed_cluster_has_no_time_for_having_no_state():
    assert reported(pond(status={"state": "suspended"})).status.state_transition_times == {}


def is_routine(cluster, *pods):
    [write] = (each for each in decide(cluster, *pods) if isinstance(each, WriteStatus))
    return write.routine


def test_the_return_of_the_last_worker_can_wait():
    assert is_routine(reported(READY, *PODS[:2]), *PODS)
