"""Rolling updates: one pass as a table, and whole rolls in the simulator."""

import json
from datetime import timedelta

import pytest

from rayreconcile import Delete, Pod, RayCluster
from rayreconcile.reconcile.cluster.serve_replicas import ServeReplicas
from rayreconcile.reconcile.observation import Answered, NotAsked, Unreachable
from rayreconcile.runtime.requests import merged
from rayreconcile.testing import Simulator
from tests.support.clusters import (
    READY,
    after,
    conditions,
    container,
    created,
    decide,
    ended,
    group,
    head,
    patches,
    pod_changes,
    pond,
    pond_manifest,
    template,
    wakes,
    warnings,
    worker,
)
from tests.support.kstatus import health
from tests.support.options import group_with, options

QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "team"}}
OF_SERVICE = {"labels": {"ray.io/originated-from-crd": "RayService"}}
PENDING = {"phase": "Pending"}
UNREADY = {"phase": "Running"}
NO_NODE = {
    "phase": "Pending",
    "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}],
}
NO_IMAGE = {
    "phase": "Pending",
    "containerStatuses": [{"name": "ray", "state": {"waiting": {"reason": "ErrImagePull"}}}],
}
NO_PROXY = {"phase": "Running", "containerStatuses": [{"name": "ray", "started": True}]}
COST = "controller.kubernetes.io/pod-deletion-cost"
OLD = pond()


def edited(allowed="1", replicas=3, *, metadata=None, hosts=1, doomed=(), grace=None, **spec):
    workers = group(
        replicas=replicas,
        maxReplicas=10,
        numOfHosts=hosts,
        template=template({"terminationGracePeriodSeconds": grace}, image="ray:two"),
        scaleStrategy={"workersToDelete": list(doomed)},
    )
    return pond(workers, metadata=merged(metadata or {}, options(rolling_update=allowed)), **spec)


def old(name, **fields):
    return lambda index, _: worker(name, index, OLD, **fields)


def new(name, **fields):
    return lambda index, cluster: worker(name, index, cluster, **{"age": 20} | fields)


def run(cluster, *workers, leader=None, **observed):
    pods = [make(index, cluster) for index, make in enumerate(workers)]
    return decide(cluster, leader or head(cluster), *pods, **observed)


def progress(cluster, actions):
    found = conditions(after(cluster, actions))["PodsUpToDate"]
    return found.reason, found.message


A, B, C = old("a"), old("b"), old("c")
DRAINING = old("c", ends_in=100)
PASSES = {
    "one goes, and its replacement starts at once": (edited(), [A, B, C], ["-c", "+small"]),
    "two may": (edited("2"), [A, B, C], ["-c", "-b", "+small", "+small"]),
    "a percentage rounds down": (edited("66%"), [A, B, C], ["-c", "+small"]),
    "but not to none": (edited("1%"), [A, B, C], ["-c", "+small"]),
    "nothing without the option": (edited(None), [A, B, C], []),
    "nothing with a bad option": (edited("one"), [A, B, C], []),
    "a new pod that starts uses the allowance": (edited(), [A, B, new("d", status=PENDING)], []),
    "so does a missing one": (edited(), [A, B], ["+small"]),
    "and one that drains": (edited(), [A, B, DRAINING, new("d")], []),
    "which shares it with its replacement": (
        edited("2"),
        [A, B, DRAINING, new("d", status=PENDING)],
        ["-b", "+small"],
    ),
    "until its deadline": (edited(), [A, B, old("c", ends_in=-1), new("d")], ["-b", "+small"]),
    "the next follows": (edited(), [A, B, new("d")], ["-b", "+small"]),
    "what is unavailable anyway goes first": (edited(), [old("a", status=UNREADY), B, C], ["-a", "+small"]),
    "a scale-down takes outdated workers": (edited(replicas=2), [A, new("d"), new("e")], ["-a"]),
    "under Kueue the replacement waits": (edited(metadata=QUEUED), [A, B, C], ["-c"]),
    "for as long as the old pod drains": (edited(metadata=QUEUED), [A, B, DRAINING], []),
    "or until that is overdue": (edited(metadata=QUEUED), [A, B, old("c", ends_in=-1)], ["+small"]),
    "the autoscaler's choice is not replaced": (
        edited(replicas=2, doomed="a", enableInTreeAutoscaling=True),
        [A, new("d"), new("e")],
        ["-a"],
    ),
    "the autoscaler's scale-up comes first": (
        edited(replicas=4, enableInTreeAutoscaling=True),
        [A, B, C],
        ["+small"],
    ),
    "workers that the autoscaler has yet to count go no faster": (
        edited(replicas=1, enableInTreeAutoscaling=True),
        [A, B, C],
        ["-c"],
    ),
}


@pytest.mark.parametrize(("cluster", "workers", "expected"), PASSES.values(), ids=PASSES)
def test_which_workers_a_pass_replaces(cluster, workers, expected):
    assert pod_changes(run(cluster, *workers)) == expected


def test_nothing_that_works_goes_while_the_head_is_not_ready():
    cluster = edited()
    actions = run(cluster, A, B, C, leader=head(cluster, status=UNREADY))
    assert pod_changes(actions) == []
    assert progress(cluster, actions)[1].endswith("the head is not ready")


def test_a_template_that_has_lost_kueues_edits_does_not_roll():
    admitted = {"labels": {"kueue.x-k8s.io/podset": "small"}}
    workers = [old(name, **admitted) for name in "abc"]
    cluster = edited(metadata=QUEUED)
    actions = run(cluster, *workers)
    assert (pod_changes(actions), progress(cluster, actions)[0]) == ([], "CannotRoll")
    assert "small has lost what Kueue added" in progress(cluster, actions)[1]

    kept = pond(group_with(admitted, replicas=3), metadata=QUEUED | options(rolling_update="1"))
    assert pod_changes(run(kept, *workers)) == ["-c"]


def test_a_drain_is_awaited_until_its_deadline():
    assert wakes(run(edited(), A, B, DRAINING, new("d"))) == [100]


@pytest.mark.parametrize(
    ("costs", "goes"),
    [(("1", "5", "9"), "-a"), (("", "-3", ""), "-b"), (("", "many", "2"), "-b"), (("", "", ""), "-c")],
)
def test_a_scale_down_takes_the_cheapest_ready_worker(costs, goes):
    workers = (old(name, annotations={COST: cost or None}) for name, cost in zip("abc", costs, strict=True))
    assert pod_changes(run(OLD, *workers)) == [goes]


def test_an_unready_worker_goes_whatever_it_costs():
    assert pod_changes(run(OLD, old("a", status=UNREADY, annotations={COST: "9"}), B, C)) == ["-a"]


HALTS = {
    "an ordinary start": (edited(), [A, B, new("d", status=PENDING)], "RollingUpdate", "0 of 3 replicas"),
    "no image": (
        edited(),
        [A, B, DRAINING, new("d", status=NO_IMAGE)],
        "RollingUpdateHalted",
        "ErrImagePull",
    ),
    "no node yet": (edited(), [A, B, DRAINING, new("d", status=NO_NODE)], "RollingUpdate", "c is draining"),
    "nor just after the drain": (
        edited(),
        [A, B, new("d", status=NO_NODE)],
        "RollingUpdate",
        "Unschedulable",
    ),
    "which may have been long": (
        edited(grace=3600),
        [A, B, new("d", status=NO_NODE, age=3600)],
        "RollingUpdate",
        "Unschedulable",
    ),
    "no node": (edited(), [A, B, new("d", status=NO_NODE, age=630)], "RollingUpdateHalted", "Unschedulable"),
    "never ready": (edited(), [A, B, new("d", status=UNREADY, age=600)], "RollingUpdateHalted", "10 minutes"),
    "one bad pod of two allowed": (
        edited("2"),
        [A, new("d"), new("e", status=NO_IMAGE)],
        "RollingUpdate",
        "1 of 3",
    ),
    "the last drain": (edited(), [new("d"), new("e"), new("f"), DRAINING], "RollingUpdate", "3 of 3"),
    "a start that is no roll": (edited(), [new("d", status=NO_IMAGE)], "UpToDate", ""),
}


@pytest.mark.parametrize(("cluster", "workers", "reason", "saying"), HALTS.values(), ids=HALTS)
def test_the_status_tells_progress_from_a_halt(cluster, workers, reason, saying):
    actions = run(cluster, *workers)
    assert progress(cluster, actions)[0] == reason
    assert saying in progress(cluster, actions)[1]
    assert ("RollingUpdateHalted" in warnings(actions)) == (reason == "RollingUpdateHalted")


def test_a_slow_pod_is_looked_at_again_when_its_time_is_up():
    assert wakes(run(edited(), A, B, new("d", status=UNREADY, age=100))) == [500]


TOKEN = {"authOptions": {"mode": "token"}}
HEAD_EDITS = {
    "the head's image": ({"head": {"template": template(image="ray:two")}}, True),
    "rayVersion": ({"rayVersion": "2.53.0"}, False),
    "the port": ({"head": {"rayStartParams": {"port": "6380"}}}, False),
    "authentication": (TOKEN, False),
}


@pytest.mark.parametrize(("edit", "rolls"), HEAD_EDITS.values(), ids=HEAD_EDITS)
def test_the_head_stays_and_only_workers_that_could_join_it_roll(edit, rolls):
    cluster = edited(**edit)
    actions = run(cluster, A, B, C, leader=head(OLD))
    assert pod_changes(actions) == (["-c", "+small"] if rolls else [])
    reason, message = progress(cluster, actions)
    assert reason == ("RollingUpdate" if rolls else "CannotRoll")
    assert "The head predates the spec and cannot roll" in message
    assert ("Workers are not rolled" in message) != rolls
    assert health(after(cluster, actions))[0] == ("InProgress" if rolls else "Failed")


def test_a_head_of_an_earlier_release_notes_its_terms_only_while_they_are_known():
    leader = head(OLD, annotations={"rayreconcile/join-terms": None})
    assert patches(run(edited(None), A, B, C, leader=leader), "Pod") == []
    [noted] = patches(run(edited(), A, B, C, leader=leader), "Pod")
    assert noted["metadata"]["annotations"].items() <= head(OLD).annotations.items()

    actions = run(edited(rayVersion="2.53.0"), A, B, C, leader=leader)
    assert (patches(actions, "Pod"), pod_changes(actions)) == ([], [])


def serve(wanted, *addresses, status="HEALTHY"):
    replicas = [{"state": "RUNNING", "node_ip": each} for each in addresses]
    replicas.append({"state": "STARTING", "node_ip": "b"})
    deployments = {"Model": {"status": status, "target_num_replicas": wanted, "replicas": replicas}}
    return Answered(ServeReplicas.model_validate({"applications": {"app": {"deployments": deployments}}}))


def serving(make, name, status=READY, **fields):
    """Its address is its name."""
    return make(name, status=status | {"podIP": name}, **{"age": 600} | fields)


HOST, EMPTY, NEW_EMPTY = serving(old, "a"), serving(old, "b", NO_PROXY), serving(new, "d", NO_PROXY)
SERVICES = {
    "a worker without a proxy takes only its turn": (
        [HOST, EMPTY, serving(old, "c", NO_PROXY)],
        serve(1, "a"),
        ["-c", "+small"],
        "RollingUpdate",
    ),
    "a new one halts nothing": (
        [HOST, NEW_EMPTY, serving(new, "e", NO_PROXY)],
        serve(1, "a"),
        ["-a", "+small"],
        "RollingUpdate",
    ),
    "unless its Ray is not up": ([HOST, EMPTY, new("d", status=UNREADY)], serve(1, "a"), [], "RollingUpdate"),
    "Serve has not been asked": ([HOST, EMPTY, NEW_EMPTY], NotAsked(), [], "RollingUpdate"),
    "Serve does not answer": ([HOST, EMPTY, NEW_EMPTY], Unreachable("no reply"), [], "RollingUpdate"),
    "a replica does not start on the new worker": (
        [HOST, EMPTY, NEW_EMPTY],
        serve(2, "a"),
        [],
        "RollingUpdateHalted",
    ),
    "but it has ten minutes to load": (
        [HOST, EMPTY, serving(new, "d", NO_PROXY, age=599)],
        serve(2, "a"),
        [],
        "RollingUpdate",
    ),
    "an evicted worker hands its replica on": (
        [HOST, EMPTY, NEW_EMPTY, serving(new, "e", ends_in=100)],
        serve(2, "a", "e"),
        [],
        "RollingUpdate",
    ),
    "Serve is scaling up": ([HOST, EMPTY, NEW_EMPTY], serve(2, "a", status="UPSCALING"), [], "RollingUpdate"),
    "the answer is older than a deletion": (
        [HOST, EMPTY, NEW_EMPTY],
        serve(2, "a", "c"),
        [],
        "RollingUpdateHalted",
    ),
    "the edit may be the cure": (
        [HOST, EMPTY, serving(new, "d")],
        serve(3, "a", "d"),
        ["-b", "+small"],
        "RollingUpdate",
    ),
}


@pytest.mark.parametrize(("workers", "answer", "expected", "reason"), SERVICES.values(), ids=SERVICES)
def test_a_services_roll_goes_by_rays_start_and_by_serves_replicas(workers, answer, expected, reason):
    cluster = edited(metadata=OF_SERVICE)
    actions = run(cluster, *workers, serve_replicas=answer)
    assert (pod_changes(actions), progress(cluster, actions)[0]) == (expected, reason)
    assert all("startupProbe" in container(pod) for pod in created(actions, "Pod"))


def test_a_replica_that_loads_is_looked_at_again_when_its_time_is_up():
    loading = serving(new, "d", age=100)
    assert wakes(
        run(edited(metadata=OF_SERVICE), HOST, serving(old, "b"), loading, serve_replicas=serve(2, "a"))
    ) == [500]


def test_a_group_that_waits_for_anothers_drain_is_not_halted():
    def two_groups(image):
        groups = (group(name, replicas=1, template=template(image=image)) for name in ("small", "big"))
        return pond(*groups, metadata=OF_SERVICE | options(rolling_update="1"))

    before, cluster = two_groups("ray:one"), two_groups("ray:two")
    waiting = worker("a", 0, before, status=READY | {"podIP": "a"})
    moving = worker("b", 0, before, of=1, ends_in=100), worker("c", 1, cluster, of=1)
    actions = decide(cluster, head(cluster), waiting, *moving, serve_replicas=serve(2, "a"))
    assert (pod_changes(actions), progress(cluster, actions)[0]) == ([], "RollingUpdate")


def test_a_worker_without_a_proxy_does_not_keep_past_failures_halting_the_roll():
    cluster = edited(metadata=OF_SERVICE)
    died = new("d", status=ended(), annotations={"rayreconcile/earlier-failures": "1"})
    cluster = after(cluster, actions := run(cluster, HOST, EMPTY, died, serve_replicas=serve(1, "a")))
    assert progress(cluster, actions)[0] == "RollingUpdateHalted"
    actions = run(cluster, HOST, EMPTY, NEW_EMPTY, serve_replicas=serve(1, "a"))
    assert (pod_changes(actions), progress(cluster, actions)[0]) == (["-b", "+small"], "RollingUpdate")


def test_a_restart_does_not_hide_that_serve_halts_the_roll():
    cluster = edited(metadata=OF_SERVICE)
    halted = after(cluster, run(cluster, HOST, EMPTY, NEW_EMPTY, serve_replicas=serve(2, "a")))
    assert "Serve runs 1 of the 2 replicas of app/Model" in conditions(halted)["PodsUpToDate"].message
    assert after(halted, run(halted, HOST, EMPTY, NEW_EMPTY)).status == halted.status


@pytest.mark.parametrize(
    ("metadata", "successor", "warned"),
    [
        (OF_SERVICE, [new("d", status=NO_NODE)], True),
        (merged(OF_SERVICE, QUEUED), [], True),
        (OF_SERVICE, [new("d", status=PENDING)], False),
        ({}, [new("d", status=NO_NODE)], False),
    ],
)
def test_a_service_is_warned_while_a_successor_has_no_room(metadata, successor, warned):
    actions = run(edited(metadata=metadata), A, B, DRAINING, *successor)
    assert ("NoRoomForSuccessor" in warnings(actions)) == warned


class Pond:
    """Two groups in the simulator, of which `small` rolls by its template's option."""

    def __init__(self, hosts=1):
        self.world = Simulator()
        small = group_with(options(rolling_update="1"), replicas=3, numOfHosts=hosts)
        self.world.apply(pond_manifest(small, group("other")))
        self.world.settle()

    def edit(self, image, index=0):
        path = f"/spec/workerGroupSpecs/{index}/template/spec/containers/0/image"
        self.world.patch(self.cluster, [{"op": "add", "path": path, "value": image}])
        self.world.settle()

    @property
    def cluster(self):
        return self.world.get(RayCluster, "pond")

    @property
    def up_to_date(self):
        return conditions(self.cluster)["PodsUpToDate"]

    @property
    def deleted(self):
        return [each.target.name for each in self.world.effects if isinstance(each, Delete)]

    def names(self, group_name="small"):
        return {pod.name for pod in self.world.all(Pod, {"ray.io/group": group_name})}


def test_a_roll_replaces_whole_replicas_and_leaves_the_rest():
    pond = Pond(hosts=2)
    before = {pod.name: pod.labels.get("ray.io/worker-group-replica-name") for pod in pond.world.all(Pod)}
    small = pond.names()
    pond.edit("ray:two", 1)
    pond.world.hold_pods(stopping=True)
    pond.edit("ray:two")
    assert (len(pond.deleted), len({before[name] for name in pond.deleted})) == (2, 1)
    assert health(pond.cluster)[0] == "InProgress"

    pond.world.hold_pods()
    pond.world.settle()
    assert (set(pond.deleted), len(pond.names())) == (small, 6)
    assert pond.up_to_date.message == "Pods of other predate the spec, which applies only to new pods"


def test_the_condition_ends_only_with_the_last_new_pod():
    pond = Pond()
    old_pods = pond.names()
    pond.world.leave_unschedulable(lambda _: None if old_pods & pond.names() else "no room")
    pond.edit("ray:two")
    assert old_pods.isdisjoint(pond.names())
    assert pond.up_to_date.message.startswith("group small: 2 of 3 replicas are up to date")

    pond.world.leave_unschedulable(None)
    pond.world.settle()
    assert pond.up_to_date.status == "True"


def refuse(pond):
    bad = "ray:bad"
    pond.world.admit_with(lambda verb, pod: "no" if verb == "CREATE" and bad in json.dumps(pod) else None)


def leave_pending(pond):
    pond.world.leave_unschedulable(lambda pod: "no room" if "ray:bad" in json.dumps(pod) else None)


@pytest.mark.parametrize(
    ("fault", "saying", "bad_pods"), [(leave_pending, "no room", 1), (refuse, "refuses", 0)]
)
def test_a_bad_edit_halts_the_roll_and_undoing_it_replaces_only_the_bad_pod(fault, saying, bad_pods):
    pond = Pond()
    old_pods = pond.names()
    fault(pond)
    pond.edit("ray:bad")
    pond.world.advance(timedelta(hours=1))
    assert (pond.up_to_date.reason, health(pond.cluster)[0]) == ("RollingUpdateHalted", "Failed")
    assert saying in pond.up_to_date.message
    assert len(old_pods & pond.names()) == 2

    pond.edit("ray:one")
    assert (len(old_pods & pond.names()), len(pond.deleted), pond.up_to_date.status) == (
        2,
        1 + bad_pods,
        "True",
    )


@pytest.mark.parametrize(("room", "halts"), [(5, False), (4, True)], ids=["just enough", "too little"])
def test_a_full_quota_halts_the_roll_only_if_the_predecessor_leaves_no_room(room, halts):
    """The head and the other group are three more pods."""
    pond = Pond()
    world = pond.world
    full = 'pods "new" is forbidden: exceeded quota: team'
    world.admit_with(lambda verb, _: full if verb == "CREATE" and len(world.all(Pod)) > room else None)
    world.hold_pods(stopping=True)
    pond.edit("ray:two")
    world.hold_pods()
    world.advance(timedelta(minutes=9))
    assert "RollingUpdateHalted" not in {each.reason for each in world.events}
    world.advance(timedelta(minutes=10))
    assert pond.up_to_date.reason == ("RollingUpdateHalted" if halts else "UpToDate")


def test_new_pods_that_keep_dying_halt_the_roll():
    pond = Pond()
    old_pods = pond.names()
    pond.world.hold_pods(starting=True)
    pond.edit("ray:bad")
    for _ in range(2):
        [name] = pond.names() - old_pods
        pond.world.fail_pod(pond.world.get(Pod, name))
        pond.world.settle()
    assert pond.up_to_date.reason == "RollingUpdateHalted"
    assert "new pods fail: container ray ended with exit code 1" in pond.up_to_date.message
    assert len(old_pods & pond.names()) == 2
