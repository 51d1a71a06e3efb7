"""What evictions the budgets allow, and when the budgets come and go."""

from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, Pod, RayCluster, RayJob, RayService, Settings
from rayreconcile.actions import Create, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.evictions import budget_name
from rayreconcile.reconcile.problems import is_subdomain
from rayreconcile_api.base import timestamp
from rayreconcile_api.disruption import PodDisruptionBudget
from tests.support.clusters import (
    after,
    conditions,
    container,
    created,
    decide,
    group,
    head,
    pod_changes,
    pond,
    pond_manifest,
    template,
    wakes,
    warnings,
)
from tests.support.derived import job_around, settled
from tests.support.options import group_with, options
from tests.support.services import greeter_manifest

BOTH = options(disruption_budget="1", protect_head="true")
MARKS = {keys.SAFE_TO_EVICT: "false", keys.DO_NOT_DISRUPT: "true"}
REFUSAL = "poddisruptionbudgets.policy is forbidden"


def minimums(world):
    return {each.labels[keys.GROUP]: each.spec["minAvailable"] for each in world.all(PodDisruptionBudget)}


def workers(world):
    return world.all(Pod, {keys.NODE_TYPE: "worker"})


def the_head(world):
    return world.all(Pod, {keys.NODE_TYPE: "head"})[0]


def limited(world):
    found = conditions(world.all(RayCluster)[0]).get("EvictionsLimited")
    return found and found.status


def edit(world, model, changes):
    world.patch(world.all(model)[0], changes)
    world.settle()


@pytest.mark.parametrize(
    ("budget", "replicas", "hosts", "evicted"),
    [
        ("1", 4, 1, 1),
        ("0", 4, 1, 0),
        ("60%", 4, 1, 2),
        ("1%", 4, 1, 1),
        ("9", 4, 1, 4),
        ("2", 4, 3, 2),
        ("100%", 4, 3, 4),
    ],
)
def test_a_drain_takes_only_so_many_replicas(budget, replicas, hosts, evicted):
    """It tries a host of each replica first, which is the worst order."""
    manifest = pond_manifest(
        group(replicas=replicas, numOfHosts=hosts), metadata=options(disruption_budget=budget)
    )
    world = settled(manifest)
    pods = sorted(workers(world), key=lambda pod: pod.labels.get(keys.HOST_INDEX, ""))
    assert len({pod.labels[keys.REPLICA_INDEX] for pod in pods if world.evict_pod(pod)}) == evicted
    assert world.evict_pod(the_head(world))


def test_the_next_eviction_waits_for_the_replacement():
    world = settled(pond_manifest(metadata=BOTH))
    first, second = workers(world)
    world.hold_pods(starting=True)
    assert world.evict_pod(first)
    world.settle()
    assert not world.evict_pod(second)
    assert world.evict_pod(workers(world)[-1])  # What has not started holds up no drain.
    world.hold_pods()
    world.settle()
    assert world.evict_pod(second)


def test_a_broken_worker_holds_up_no_drain_and_an_unready_head_does():
    world = settled(pond_manifest(metadata=options(disruption_budget="0", protect_head="true")))
    for pod in (workers(world)[0], the_head(world)):
        world.fail_pod(pod, container="ray")
    assert [world.evict_pod(pod) for pod in (*workers(world), the_head(world))] == [True, False, False]
    assert world.evict_pod(the_head(world), preempted=True)


def test_budgets_follow_the_groups():
    world = settled(pond_manifest(group(), group_with(options(disruption_budget="0"), "big"), metadata=BOTH))
    assert (minimums(world), limited(world)) == ({"headgroup": 1, "small": 1, "big": 2}, "True")
    world.apply(pond_manifest(group(replicas=4), group("new", replicas=0)))
    world.settle()
    assert minimums(world) == {"headgroup": 1, "small": 3, "new": 0}


@pytest.mark.parametrize(("budget", "evicted"), [("0", 0), ("1", 1), ("50%", 2)])
def test_workers_beyond_replicas_are_protected_too(budget, evicted):
    """Applying a manifest again resets what the autoscaler has written, and removes no worker."""
    fields = {"metadata": options(disruption_budget=budget), "enableInTreeAutoscaling": True}
    world = settled(pond_manifest(group(replicas=4), **fields))
    edit(world, RayCluster, [{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 1}])
    assert (len(workers(world)), sum(map(world.evict_pod, workers(world)))) == (4, evicted)


@pytest.mark.parametrize("with_conditions", [True, False])
def test_all_goes_with_the_options(with_conditions):
    settings = Settings(gates=FeatureGates(ray_cluster_status_conditions=with_conditions))
    world = settled(pond_manifest(), settings=settings)
    before = the_head(world).annotations
    edit(world, RayCluster, {"metadata": BOTH})
    assert (len(minimums(world)), MARKS.items() <= the_head(world).annotations.items()) == (2, True)
    # As `kubectl replace` does, which also erases the operator's own annotations.
    edit(world, RayCluster, [{"op": "add", "path": "/metadata/annotations", "value": {}}])
    assert (minimums(world), limited(world), the_head(world).annotations) == ({}, None, before)


def test_a_mark_that_the_template_states_is_left_alone():
    own = {keys.SAFE_TO_EVICT: "true"}
    world = settled(
        pond_manifest(metadata=BOTH, head={"template": template() | {"metadata": {"annotations": own}}})
    )
    assert (MARKS | own).items() <= the_head(world).annotations.items()
    edit(world, RayCluster, {"metadata": options(protect_head="false")})
    assert {key: value for key, value in the_head(world).annotations.items() if key in MARKS} == own


def test_a_typo_lifts_no_protection_but_a_suspension_does():
    world = settled(pond_manifest(metadata=BOTH))
    edit(world, RayCluster, {"metadata": options(disruption_budget="one", protect_head="ture")})
    assert (minimums(world), limited(world)) == ({"headgroup": 1, "small": 1}, "True")
    assert MARKS.items() <= the_head(world).annotations.items()
    edit(world, RayCluster, {"spec": {"suspend": True}})
    assert (minimums(world), limited(world)) == ({}, None)


def test_budgets_sleep_and_wake_with_the_cluster():
    world = settled(pond_manifest(metadata=BOTH))
    edit(world, RayCluster, {"spec": {"suspend": True}})
    assert minimums(world) == {}
    edit(world, RayCluster, {"spec": {"suspend": False}})
    assert minimums(world) == {"headgroup": 1, "small": 1}


def test_a_finished_jobs_cluster_holds_up_no_drain():
    world = settled(job_around(group_with(options(disruption_budget="0")), metadata=BOTH))
    assert minimums(world) == {"headgroup": 1, "small": 2}
    world.finish_job(world.all(RayJob)[0])
    world.advance(timedelta(minutes=1))
    assert minimums(world) == {}
    assert not MARKS.keys() & the_head(world).annotations.keys()


def lose_proxy(world, pod):
    """The probe of a service's worker fails once Serve has no replica there."""
    unready = [
        {
            "type": each,
            "status": "False",
            "reason": "ContainersNotReady",
            "lastTransitionTime": timestamp(world.now),
        }
        for each in ("Ready", "ContainersReady")
    ]
    world.patch(pod, {"status": {"conditions": unready}}, status=True)


@pytest.mark.parametrize(
    ("manifest", "later"), [(greeter_manifest, 1), (pond_manifest, 3)], ids=["service", "cluster"]
)
def test_a_worker_without_a_serve_replica_uses_up_no_budget(manifest, later):
    world = settled(manifest(group(replicas=4), metadata=options(disruption_budget="1")))
    for pod in workers(world)[2:]:
        lose_proxy(world, pod)
    world.advance(timedelta(seconds=59))
    assert minimums(world) == {"small": 3}  # Its proxy may be starting.
    world.advance(timedelta(seconds=1))
    assert minimums(world) == {"small": later}
    assert [world.evict_pod(pod) for pod in workers(world)[:2]] == [later == 1, False]


def test_a_services_worker_whose_ray_is_not_up_does_use_up_the_budget():
    world = settled(greeter_manifest(group(replicas=3), metadata=options(disruption_budget="1")))
    slow = workers(world)[2]
    assert "startupProbe" in container(world.manifest(slow))
    lose_proxy(world, slow)
    world.patch(
        slow, [{"op": "add", "path": "/status/containerStatuses/0/started", "value": False}], status=True
    )
    world.advance(timedelta(minutes=5))
    assert not world.evict_pod(workers(world)[0])


@pytest.mark.parametrize("manifest", [greeter_manifest, pond_manifest], ids=["service", "cluster"])
def test_a_services_worker_keeps_its_turn_until_it_has_drained_or_is_overdue(manifest):
    world = settled(manifest(metadata=options(disruption_budget="1")))
    world.hold_pods(stopping=True)
    assert world.evict_pod(workers(world)[0])
    world.advance(timedelta(seconds=29))
    assert sum(pod.ready and not pod.terminating for pod in workers(world)) == 2
    assert minimums(world) == {"small": 2 if manifest is greeter_manifest else 1}
    world.advance(timedelta(seconds=1))
    assert minimums(world) == {"small": 1}


def test_a_services_broken_worker_does_use_up_the_budget():
    world = settled(greeter_manifest(group(replicas=3), metadata=options(disruption_budget="1")))
    world.fail_pod(workers(world)[2], container="ray")
    world.advance(timedelta(minutes=5))
    assert not world.evict_pod(workers(world)[0])
    edit(world, RayService, {"metadata": options(disruption_budget=None)})
    assert world.evict_pod(workers(world)[0])


@pytest.mark.parametrize(
    "damage",
    [
        {"metadata": {"ownerReferences": None}},
        {"metadata": {"labels": None}},
        {"spec": {"minAvailable": None, "maxUnavailable": 1}},
        {"spec": {"selector": {"matchLabels": {"other": "label"}}}},
    ],
    ids=["owner", "labels", "limit", "selector"],
)
def test_a_budget_is_repaired(damage):
    world = settled(pond_manifest(metadata=options(disruption_budget="1")))
    (before,) = world.all(PodDisruptionBudget)
    edit(world, PodDisruptionBudget, damage)
    (now,) = world.all(PodDisruptionBudget)
    assert (now.spec, now.labels, now.controller) == (before.spec, before.labels, before.controller)


def test_a_users_own_budget_is_left_alone():
    metadata = {"name": "pond-small", "labels": {keys.CLUSTER: "pond", keys.GROUP: "small"}}
    own = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": {}}
    world = settled(own, pond_manifest(metadata=options(protect_head="true")))
    assert world.get(PodDisruptionBudget, "pond-small").controller is None


def test_names_are_valid_and_distinct():
    pairs = [("a-b", "c"), ("a", "b-c"), ("a", "B-c"), ("a" * 53, "x"), ("a" * 53, "y")]
    found = {budget_name(pond(metadata={"name": cluster}), name) for cluster, name in pairs}
    assert (len(found), all(map(is_subdomain, found))) == (len(pairs), True)


def test_no_budget_is_made_before_the_status_remembers_it():
    cluster = pond(metadata=BOTH)
    first = decide(cluster)
    assert created(first, "PodDisruptionBudget") == []
    assert len(created(decide(after(cluster, first)), "PodDisruptionBudget")) == 2


def test_without_the_right_the_status_says_so_and_all_else_goes_on():
    cluster = pond(metadata=BOTH)
    actions = decide(cluster, head(), budgets_refusal=REFUSAL)
    said = conditions(cluster := after(cluster, actions))["EvictionsLimited"]
    assert (said.status, said.reason, REFUSAL in said.message) == ("False", "BudgetsRefused", True)
    assert (pod_changes(actions), warnings(actions), wakes(actions)) == (
        ["+small"] * 2,
        ["BudgetsRefused"],
        [60],
    )
    marks = next(each for each in actions if isinstance(each, Patch) and each.target.name == "head")
    assert MARKS.items() <= marks.changes["metadata"]["annotations"].items()
    assert not any(isinstance(each, Create) and each.resource != Pod.resource for each in actions)

    plain = pond(status=cluster.status)
    assert "EvictionsLimited" not in conditions(after(plain, decide(plain, budgets_refusal=REFUSAL)))


def test_budgets_that_cannot_be_read_for_a_while_are_not_forgotten():
    cluster = after(cluster := pond(metadata=BOTH), decide(cluster))
    cluster = after(cluster, decide(cluster, budgets_refusal="503"))
    plain = pond(status=cluster.status)
    said = conditions(after(plain, decide(plain, budgets_refusal="503")))["EvictionsLimited"]
    assert said.reason == "BudgetsUnreadable"
