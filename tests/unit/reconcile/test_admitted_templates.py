"""A client-side apply of something that Kueue has admitted."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster, RayService
from rayreconcile.runtime.requests import merged
from rayreconcile.testing import Simulator
from tests.support.clusters import conditions, group, pond_manifest
from tests.support.kueue_edits import FLAVOR, admitted, evicted, queued
from tests.support.options import group_with, options
from tests.support.services import greeter_manifest

SPOT = {"key": "spot", "operator": "Exists"}
RECREATE = {"upgradeStrategy": {"type": "Recreate"}}


class Admitted:
    def __init__(self, manifest, model):
        self.world, self.model = Simulator(), model
        self.stored = admitted(merged(manifest, {"metadata": {"namespace": "default"}}))
        config = self.stored["spec"].get("rayClusterConfig", self.stored["spec"])
        config["workerGroupSpecs"][0]["template"]["spec"]["tolerations"] = [SPOT]
        self.world.apply(self.stored)
        self.world.advance(timedelta(seconds=90))
        self.before = self.world.all(Pod)

    def apply(self, manifest):
        """kubectl sends a merge patch, which replaces lists. Returns the groups of the pods that went."""
        self.world.patch(self.world.all(self.model)[0], manifest)
        self.world.advance(timedelta(seconds=90))
        present = {pod.name for pod in self.world.all(Pod)}
        return sorted(pod.labels["ray.io/group"] for pod in self.before if pod.name not in present)

    def placements(self):
        pods = map(self.world.manifest, self.world.all(Pod, {"ray.io/node-type": "worker"}))
        return [(pod["spec"].get("nodeSelector"), pod["spec"].get("tolerations")) for pod in pods]


ROLLING = options(rolling_update="1")
RELABELLED = group(labels={"release": "two"})
SERVICE_EDITS = {
    "nothing": (group(), {}, []),
    "an option": (group(), options(disruption_budget="1"), []),
    "a template's option": (group_with(ROLLING), {}, []),
    "workers that roll": (RELABELLED, ROLLING, ["small", "small"]),
    "workers that do not": (RELABELLED, {}, ["headgroup", "small", "small"]),
}


@pytest.mark.parametrize(("workers", "metadata", "replaced"), SERVICE_EDITS.values(), ids=SERVICE_EDITS)
def test_a_service_takes_only_the_edit_and_stays_on_its_flavor(workers, metadata, replaced):
    greeter = Admitted(greeter_manifest(metadata=queued()), RayService)
    assert greeter.apply(greeter_manifest(workers, metadata=metadata)) == replaced
    assert greeter.placements() == [(FLAVOR, [SPOT])] * 2
    [cluster] = greeter.world.all(RayCluster)
    assert conditions(cluster)["PodsUpToDate"].status == "True"


def test_a_service_that_is_admitted_again_takes_its_new_flavor():
    manifest = greeter_manifest(metadata=queued() | {"namespace": "default"})
    greeter = Admitted(manifest, RayService)
    greeter.apply(manifest)
    greeter.apply([{"op": "add", "path": "/spec", "value": evicted(admitted(manifest))["spec"]}])
    again = admitted(manifest, "another")
    again["spec"]["rayClusterConfig"]["workerGroupSpecs"][0]["template"]["spec"]["nodeSelector"] = {"a": "b"}
    greeter.apply(again)
    assert greeter.placements() == [({"a": "b"}, None)] * 2


@pytest.mark.parametrize(("spec", "metadata"), [(RECREATE, options(protect_head="true")), ({}, ROLLING)])
def test_a_cluster_replaces_nothing_until_its_template_is_mended(spec, metadata):
    pond = Admitted(pond_manifest(metadata=queued(), **spec), RayCluster)
    assert pond.apply(pond_manifest(RELABELLED, metadata=metadata, **spec)) == []
    said = conditions(pond.world.all(RayCluster)[0])["PodsUpToDate"]
    assert (said.reason, "small has lost what Kueue added" in said.message) == ("CannotRoll", True)

    mended = pond.stored["spec"]["workerGroupSpecs"][0] | {"labels": RELABELLED["labels"]}
    assert pond.apply({"spec": {"workerGroupSpecs": [mended]}}).count("small") == 2
