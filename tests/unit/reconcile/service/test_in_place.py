"""Which edits of a service roll its workers, and which need a new cluster."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster, RayService
from rayreconcile.testing import Simulator
from tests.support.clusters import conditions, group, template
from tests.support.kstatus import health
from tests.support.options import group_with, options
from tests.support.services import greeter_manifest, image, in_steps

ROLLING = options(rolling_update="1")
WORKERS = "/spec/rayClusterConfig/workerGroupSpecs"
RAY = "template/spec/containers/0"


def change(path, value):
    return {"op": "add", "path": path, "value": value}


MORE_MEMORY = change(f"{WORKERS}/0/{RAY}/resources", {"limits": {"memory": "2Gi"}})


class Greeter:
    def __init__(self, *groups, metadata=ROLLING, **fields):
        self.world = Simulator()
        self.world.apply(greeter_manifest(*groups or (group(), group("other")), metadata=metadata, **fields))
        self.world.settle()
        self.first, self.before = self.cluster.name, self.world.all(Pod)

    @property
    def service(self):
        return self.world.get(RayService, "greeter")

    @property
    def cluster(self):
        return self.world.get(RayCluster, self.service.status.active_service_status.ray_cluster_name)

    def edit(self, *changes):
        self.world.patch(self.service, list(changes))
        self.world.advance(timedelta(seconds=90))

    def outcome(self):
        """The groups whose pods have been replaced, or that there is a new cluster."""
        assert conditions(self.service)["SpecApplied"].status == "True"
        if [each.name for each in self.world.all(RayCluster)] != [self.first]:
            return "a new cluster"
        present = {pod.name for pod in self.world.all(Pod)}
        return [pod.labels["ray.io/group"] for pod in self.before if pod.name not in present]


ROLLED = ["small", "small"]
EDITS = {
    "a worker's size": ([MORE_MEMORY], ROLLED),
    "a worker's variable": ([change(f"{WORKERS}/0/{RAY}/env", [{"name": "A", "value": "1"}])], ROLLED),
    "a start parameter": ([change(f"{WORKERS}/0/rayStartParams", {"num-cpus": "2"})], ROLLED),
    "and a new group": ([MORE_MEMORY, change(f"{WORKERS}/-", group("third"))], ROLLED),
    "a toleration": ([change(f"{WORKERS}/0/template/spec/tolerations", [{"key": "a"}])], []),
    "the pace": ([change(f"{WORKERS}/0/template/metadata", options(rolling_update="2"))], []),
    "a worker's image": ([change(f"{WORKERS}/0/{RAY}/image", "ray:two")], "a new cluster"),
    "an init container's image": (
        [change(f"{WORKERS}/0/template/spec/initContainers", [{"name": "code", "image": "code:two"}])],
        "a new cluster",
    ),
    "a mounted image": (
        [
            change(
                f"{WORKERS}/0/template/spec/volumes", [{"name": "code", "image": {"reference": "code:two"}}]
            )
        ],
        "a new cluster",
    ),
    "and the head": (
        [MORE_MEMORY, change("/spec/rayClusterConfig/headGroupSpec/labels", {"a": "b"})],
        "a new cluster",
    ),
    "and rayVersion": ([MORE_MEMORY, change("/spec/rayClusterConfig/rayVersion", "2.53.0")], "a new cluster"),
    "and the hosts": ([MORE_MEMORY, change(f"{WORKERS}/0/numOfHosts", 2)], "a new cluster"),
    "and a group less": ([MORE_MEMORY, {"op": "remove", "path": f"{WORKERS}/1"}], "a new cluster"),
    "as the option goes": ([MORE_MEMORY, change("/metadata/annotations", {})], "a new cluster"),
}


@pytest.mark.parametrize(("changes", "expected"), EDITS.values(), ids=EDITS)
def test_only_an_edit_of_workers_that_brings_no_image_rolls(changes, expected):
    greeter = Greeter()
    greeter.edit(*changes)
    assert greeter.outcome() == expected


@pytest.mark.parametrize(("index", "expected"), [(0, ROLLED), (1, "a new cluster")])
def test_the_edited_group_must_be_one_that_rolls(index, expected):
    greeter = Greeter(group_with(ROLLING), group("other"), metadata={})
    greeter.edit(change(f"{WORKERS}/{index}/labels", {"release": "two"}))
    assert greeter.outcome() == expected


@pytest.mark.parametrize(
    "strategy", [{"upgradeStrategy": {"type": "None"}}, in_steps()], ids=["none", "in steps"]
)
def test_the_upgrade_strategy_does_not_matter(strategy):
    greeter = Greeter(metadata={}, cluster=strategy.get("rayClusterConfig"))
    greeter.world.patch(greeter.service, {"spec": strategy, "metadata": ROLLING})
    greeter.edit(MORE_MEMORY)
    assert [each.name for each in greeter.world.all(RayCluster)] == [greeter.first]
    assert conditions(greeter.service)["PodsUpToDate"].status == "True"
    assert greeter.cluster.spec.worker_group_specs[0].template.spec.containers[0].resources.limits


def test_the_option_may_come_with_the_edit():
    greeter = Greeter(metadata={})
    assert "PodsUpToDate" not in conditions(greeter.service)
    greeter.edit(MORE_MEMORY, change("/metadata/annotations", ROLLING["annotations"]))
    assert greeter.outcome() == ROLLED


def test_a_roll_starts_at_the_pace_that_came_with_its_edit():
    greeter = Greeter(metadata=options(rolling_update="2"))
    greeter.world.hold_pods(stopping=True)
    greeter.world.patch(
        greeter.service, [MORE_MEMORY, change("/metadata/annotations", ROLLING["annotations"])]
    )
    greeter.world.settle()
    assert sum(pod.terminating for pod in greeter.world.all(Pod)) == 1


def test_what_others_have_changed_on_the_cluster_neither_prevents_a_roll_nor_is_lost():
    greeter = Greeter(metadata={}, cluster={"enableInTreeAutoscaling": True})
    greeter.edit(change("/metadata/annotations", ROLLING["annotations"]))
    theirs = {"replicas": 3, "template/spec/tolerations": [{"key": "spot"}]}
    changes = [change(f"/spec/workerGroupSpecs/0/{path}", value) for path, value in theirs.items()]
    greeter.world.patch(greeter.cluster, [*changes, change("/spec/headServiceAnnotations", {"a": "b"})])
    greeter.edit(MORE_MEMORY)
    small = greeter.cluster.spec.worker_group_specs[0]
    assert (greeter.cluster.name, small.replicas) == (greeter.first, 3)
    assert small.template.spec.model_extra["tolerations"] == [{"key": "spot"}]
    assert small.template.spec.containers[0].resources.limits == {"memory": "2Gi"}


def test_the_service_reports_its_roll_and_takes_an_undo_in_place():
    greeter = Greeter()
    greeter.world.leave_unschedulable(lambda pod: "no room" if "2Gi" in str(pod) else None)
    greeter.edit(MORE_MEMORY)
    greeter.world.advance(timedelta(minutes=10))
    found = conditions(greeter.service)
    assert {found[each].reason for each in ("PodsUpToDate", "SpecApplied")} == {"RollingUpdateHalted"}
    assert (found["Ready"].status, health(greeter.service)[0]) == ("True", "Failed")

    greeter.edit(change(f"{WORKERS}/0/template", group()["template"]))
    assert (greeter.outcome(), conditions(greeter.service)["PodsUpToDate"].status) == (["small"], "True")


def test_an_upgrade_is_given_up_if_a_roll_will_do_for_the_cluster_that_serves():
    greeter = Greeter()
    greeter.world.hold_pods(starting=True)
    greeter.world.patch(greeter.service, {"spec": image("two")})
    greeter.world.settle()
    greeter.edit(MORE_MEMORY)  # The pending cluster takes it.
    assert len(greeter.world.all(RayCluster)) == 2

    greeter.edit(change("/spec/rayClusterConfig/headGroupSpec/template", template()))
    greeter.world.hold_pods()
    greeter.world.advance(timedelta(seconds=90))
    assert greeter.outcome() == ROLLED


@pytest.mark.parametrize(
    "note", ["", "[]", '{"groups": 1}', '{"revision": "other", "rest": "", "groups": []}']
)
def test_a_damaged_note_is_written_anew(note):
    greeter = Greeter()
    key = "rayreconcile/revision-parts"
    sound = greeter.cluster.annotations[key]
    greeter.world.patch(greeter.cluster, {"metadata": {"annotations": {key: note}}})
    greeter.world.settle()
    assert greeter.cluster.annotations[key] == sound
