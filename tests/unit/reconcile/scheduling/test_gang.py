"""What a scheduler is told, and how its answers are used."""

import pytest

from rayreconcile.actions import Create, Log, WakeAt
from rayreconcile.operator.options import OperatorOptions, chosen_scheduler
from rayreconcile.reconcile.cluster.children.gang import cluster_gang, place_pods
from rayreconcile.reconcile.scheduling import Gang, Placement, PodSet, Prerequisite, Scheduler
from rayreconcile.reconcile.scheduling.gang import as_text, asks_for_gang
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile.runtime.errors import FatalError
from rayreconcile_api.kubernetes import Service
from rayreconcile_api.templates import Container
from tests.support.clusters import (
    NOW,
    after,
    created,
    decide,
    group,
    head,
    pod_changes,
    pond,
    template,
    worker,
)
from tests.support.gangs import under


def asking(cpu, **fields):
    return {"resources": {"requests": {"cpu": cpu}}, **fields}


SIDECAR = asking("1", restartPolicy="Always")
POD_SIZES = {
    "containers add up": ({"containers": [asking("1"), asking("500m")]}, {"cpu": "1500m"}),
    "a limit stands in for a request": (
        {"containers": [{"resources": {"requests": {"cpu": 1}, "limits": {"cpu": 4, "memory": "1Gi"}}}]},
        {"cpu": "1", "memory": "1Gi"},
    ),
    "a small init container is free": (
        {"containers": [asking("2")], "initContainers": [asking("1")]},
        {"cpu": "2"},
    ),
    "the largest init container counts": (
        {"containers": [asking("1")], "initContainers": [asking("3"), asking("2")]},
        {"cpu": "3"},
    ),
    "a native sidecar runs beside the containers": (
        {"containers": [asking("2")], "initContainers": [SIDECAR]},
        {"cpu": "3"},
    ),
    "and beside later init containers": (
        {"containers": [asking("1")], "initContainers": [SIDECAR, asking("3")]},
        {"cpu": "4"},
    ),
    "but not beside earlier ones": (
        {"containers": [asking("1")], "initContainers": [asking("3"), SIDECAR]},
        {"cpu": "3"},
    ),
    "the pod's own request wins": (asking("5", containers=[asking("1")]), {"cpu": "5"}),
    "the pod's own limit fills a gap": (
        {"containers": [asking("1")], "resources": {"limits": {"cpu": "8", "memory": "1Gi"}}},
        {"cpu": "1", "memory": "1Gi"},
    ),
    "overhead is added": ({"containers": [asking("1")], "overhead": {"cpu": "250m"}}, {"cpu": "1250m"}),
}


@pytest.mark.parametrize(("spec", "expected"), POD_SIZES.values(), ids=POD_SIZES)
def test_what_a_pod_takes(spec, expected):
    assert as_text(PodSet(name="any", spec=spec).resources) == expected


COUNTS = {
    "replicas": ({"replicas": 3, "minReplicas": 1}, [(3, 1)]),
    "hosts multiply": ({"replicas": 3, "minReplicas": 1, "numOfHosts": 2}, [(6, 2)]),
    "above the maximum": ({"replicas": 9}, [(4, 0)]),
    "below the minimum": ({"replicas": 0, "minReplicas": 2}, [(2, 2)]),
    "absent replicas": ({"replicas": None, "minReplicas": 1}, [(1, 1)]),
    "a suspended group": ({"suspend": True, "minReplicas": 1}, []),
}


@pytest.mark.parametrize(("fields", "expected"), COUNTS.values(), ids=COUNTS)
def test_pod_sets_count_the_pods_that_will_be_made(fields, expected):
    pod_sets = cluster_gang(pond(group(**fields)), DEFAULTS).pod_sets
    assert [(each.count, each.min_count) for each in pod_sets] == [(1, 1), *expected]


def test_added_containers_count():
    settings = Settings(worker_sidecar_containers=(Container(name="logs", **asking("2")),))
    gang = cluster_gang(pond(enableInTreeAutoscaling=True), settings)
    assert {each.name: as_text(each.resources) for each in gang.pod_sets} == {
        "headgroup": {"cpu": "500m", "memory": "512Mi"},
        "small": {"cpu": "3"},
    }


@pytest.mark.parametrize(
    ("value", "expected"), [("true", True), ("TRUE", True), ("", True), ("false", False), ("False", False)]
)
def test_the_gang_label_has_one_meaning(value, expected):
    assert asks_for_gang(pond(metadata={"labels": {"ray.io/gang-scheduling-enabled": value}})) is expected
    assert not asks_for_gang(pond())


class Tagging(Scheduler):
    def place(self, gang: Gang, pod_set: str) -> Placement:
        sizes = {each.name: str(each.count) for each in gang.pod_sets}
        return Placement(labels={"size": sizes[pod_set]}, spec={"schedulerName": "mine"})


class Closed(Tagging):
    def reserve(self, gang, existing):
        return Prerequisite([Log("closed")], waiting_for="The queue is closed")


def test_a_users_scheduler_needs_one_method_and_overrides_the_template():
    cluster = pond(group(template=template({"schedulerName": "theirs"})))
    pods = created(under(Tagging(), cluster), "Pod")
    assert [pod["metadata"]["labels"]["size"] for pod in pods] == ["1", "2", "2"]
    assert {pod["spec"]["schedulerName"] for pod in pods} == {"mine"}
    assert len({pod["metadata"]["name"] for pod in pods}) == 3


def test_a_group_without_replicas_is_as_large_as_it_is_kept():
    cluster = pond(group(replicas=None), status={"groupReplicas": {"small": 3}})
    pods = created(under(Tagging(), cluster, head()), "Pod")
    assert [pod["metadata"]["labels"]["size"] for pod in pods] == ["3"] * 3


def test_a_waiting_scheduler_stops_creates_but_not_deletes_and_is_reported():
    cluster = pond(group(replicas=0))
    actions = under(Closed(), cluster, worker("a"))
    assert pod_changes(actions) == ["-a"]
    assert Log("closed") in actions
    assert after(cluster, actions).status.reason == "The queue is closed"


def test_without_a_scheduler_pods_are_left_alone():
    assert ["schedulerName" in pod["spec"] for pod in created(decide(pond()), "Pod")] == [False] * 3


def test_one_scheduler_is_chosen():
    own = Settings(scheduler=Tagging())
    assert chosen_scheduler(OperatorOptions()) is None
    assert chosen_scheduler(OperatorOptions(settings=own)) is own.scheduler
    with pytest.raises(FatalError, match="both set"):
        chosen_scheduler(OperatorOptions(settings=own, batch_scheduler="volcano"))
    with pytest.raises(FatalError, match=r"'default'.*volcano, yunikorn"):
        chosen_scheduler(OperatorOptions(batch_scheduler="default"))


def test_only_pods_are_placed():
    others = [WakeAt(NOW), Create(Service.resource, {"metadata": {"name": "a"}})]
    assert place_pods(others, Gang(owner=pond()), Tagging()) == others
