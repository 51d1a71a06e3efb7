"""The manual's controller for a cluster-scoped kind, offline."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster
from rayreconcile.testing import Simulator
from tests.support.examples import EXAMPLES, example

bench = example("workbench")
LABEL = "example.com/workbench"
POLL = timedelta(seconds=2)


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_FOLDER", str(tmp_path))
    return tmp_path / "notebooks.txt"


@pytest.fixture
def world(published):
    world = Simulator(controllers=[bench.WORKBENCHES])
    world.apply((EXAMPLES / "workbench.yaml").read_text())
    for name, labels in {"red": {LABEL: "notebooks"}, "blue": {LABEL: "notebooks"}, "grey": {}}.items():
        world.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
    world.settle()
    return world


def workers(world):
    return sorted(pod.namespace for pod in world.all(Pod, {"ray.io/node-type": "worker"}))


def resize(world, **sizes):
    world.patch(world.get(bench.ConfigMap, "workbench-sizes"), {"data": sizes})
    world.settle()


def test_each_labelled_namespace_gets_a_cluster_of_its_size(world, published):
    assert workers(world) == ["blue", "red"]
    assert published.read_text() == "notebooks-head-svc.blue:8265\nnotebooks-head-svc.red:8265\n"
    resize(world, red="2")
    assert workers(world) == ["blue", "red", "red"]


def test_clusters_follow_the_labels_and_the_namespaces(world):
    world.patch(world.get(bench.Namespace, "grey"), {"metadata": {"labels": {LABEL: "notebooks"}}})
    world.patch(world.get(bench.Namespace, "red"), {"metadata": {"labels": {LABEL: None}}})
    world.delete(world.get(bench.Namespace, "blue"))
    world.settle()
    assert workers(world) == ["grey"]


def test_a_bad_size_is_reported_and_changes_nothing(world):
    resize(world, red="many")
    assert workers(world) == ["blue", "red"]
    assert [each.message for each in world.events if each.reason == "NoSize"] == [
        "The ConfigMap workbench-sizes has no number for red"
    ]


def test_a_change_outside_is_seen_at_the_next_poll(world, published):
    world.advance(POLL)
    addresses = published.read_text()
    published.unlink()
    world.advance(POLL / 2)
    assert not published.exists()
    world.advance(POLL / 2)
    assert published.read_text() == addresses


def test_deleting_it_leaves_nothing_inside_or_outside(world, published):
    world.delete(world.get(bench.Workbench, "notebooks"))
    world.settle()
    assert world.all(bench.Workbench) == world.all(RayCluster) == world.all(Pod) == []
    assert not published.exists()
