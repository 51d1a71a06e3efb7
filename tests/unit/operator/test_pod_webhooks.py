import json
from dataclasses import replace

import pytest

from rayreconcile.operator.admission import Mutation, Review
from rayreconcile.operator.pod_webhooks import PodWebhooks
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.manifests import worker_pod
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import merged
from tests.support.clusters import group, pond
from tests.support.node_labels import DELIVERING, ZONE, label_ref

ZONED = pond(group(labelRefs=[label_ref(name="zone")]))
NODE = {"metadata": {"name": "n1", "labels": {ZONE: "east"}}}
OUTAGE = ApiError("etcd is away", code=500)


def made_from(cluster):
    return merged(worker_pod(cluster, cluster.spec.worker_group_specs[0]), {"metadata": {"uid": "uid-w"}})


def foreign(pod):
    return merged(pod, {"metadata": {"annotations": None}})


class Surroundings:
    """The client and the recorder."""

    def __init__(self, **stored):
        self.stored = {"Pod": made_from(ZONED), "RayCluster": ZONED.to_wire(), "Node": NODE} | stored
        self.reads, self.told = 0, []

    async def read(self, target):
        self.reads += 1
        if isinstance(found := self.stored[target.resource.kind], Exception):
            raise found
        return found and json.dumps(found).encode()

    def record(self, _reporter, regarding, event):
        self.told.append(f"{regarding.uid} {event.reason} {event.message}")

    async def review(self, path, manifest, settings=DELIVERING, **fields):
        asked = {
            "uid": "1",
            "kind": {"group": "", "kind": "any"},
            "name": "pond-small-worker-x",
            "object": manifest,
        }
        return await PodWebhooks(self, self, settings).mutators()[path](Review.model_validate(asked | fields))

    async def bind(self, **fields):
        binding = {"metadata": {"annotations": {"kept": "yes"}}, "target": {"name": "n1"}}
        return await self.review("/mutate-v1-pod-binding", binding, **fields)


async def test_the_binding_gets_the_labels_beside_its_own_annotations():
    (operation,) = (await Surroundings().bind()).patch
    assert operation["value"] == {"kept": "yes", keys.NODE_LABELS: '{"zone":"east"}'}


async def test_a_pod_whose_references_were_removed_can_still_start():
    (operation,) = (await Surroundings(RayCluster=pond().to_wire()).bind()).patch
    assert operation["value"][keys.NODE_LABELS] == "{}"


WITHHELD = {
    "a missing label": ({"Node": {"metadata": {"name": "n1"}}}, {}, f"has no label {ZONE}"),
    "one that is no longer allowed": (
        {},
        {"settings": replace(DELIVERING, allowed_node_labels=())},
        "not among",
    ),
    "a node that is gone": ({"Node": None}, {}, "node is gone"),
    "or unreadable": ({"Node": OUTAGE}, {}, "etcd is away"),
    "or slow": ({"Node": TimeoutError()}, {}, "timed out"),
    "a cluster that is gone": ({"RayCluster": None}, {}, "RayCluster or worker group is gone"),
}


@pytest.mark.parametrize(("stored", "fields", "cause"), WITHHELD.values(), ids=WITHHELD)
async def test_a_pod_is_bound_without_labels_and_told_why_except_in_a_dry_run(stored, fields, cause):
    world = Surroundings(**stored)
    assert [await world.bind(**fields), await world.bind(**fields, dryRun=True)] == [Mutation()] * 2
    (told,) = world.told
    assert told.startswith("uid-w FailedToDeliverNodeLabels")
    assert cause in told


UNCONCERNED = {
    "the gate is off": ({}, {"settings": DEFAULTS}, 0),
    "no worker's name": ({}, {"name": "coredns-1"}, 0),
    "a worker without references": ({"Pod": made_from(pond())}, {}, 1),
    "a pod that is gone": ({"Pod": None}, {}, 1),
    "or unreadable": ({"Pod": OUTAGE}, {}, 1),
}


@pytest.mark.parametrize(("stored", "fields", "reads"), UNCONCERNED.values(), ids=UNCONCERNED)
async def test_other_bindings_pass_at_the_least_cost(stored, fields, reads):
    world = Surroundings(**stored)
    assert (await world.bind(**fields), world.reads, world.told) == (Mutation(), reads, [])


async def test_anothers_worker_is_prepared_as_ours_are():
    container, annotations = (await Surroundings().review("/mutate-v1-pod", foreign(made_from(pond())))).patch
    assert container["value"] == made_from(ZONED)["spec"]["containers"][0]
    assert annotations["value"] == {"rayreconcile/needs-node-labels": "true"}


ADMITTED = {
    "ours, whatever can be read": (made_from(pond()), OUTAGE, DELIVERING),
    "a prepared one": (foreign(made_from(ZONED)), OUTAGE, DELIVERING),
    "any with the gate off": (foreign(made_from(pond())), OUTAGE, DEFAULTS),
    "one of a group without references": (foreign(made_from(pond())), pond().to_wire(), DELIVERING),
    "one without a cluster": (foreign(made_from(pond())), None, DELIVERING),
}


@pytest.mark.parametrize(("pod", "cluster", "settings"), ADMITTED.values(), ids=ADMITTED)
async def test_other_workers_are_admitted_as_they_are(pod, cluster, settings):
    assert await Surroundings(RayCluster=cluster).review("/mutate-v1-pod", pod, settings) == Mutation()


async def test_a_worker_that_might_start_without_its_labels_is_refused():
    pod = foreign(made_from(pond()))
    assert "etcd is away" in (await Surroundings(RayCluster=OUTAGE).review("/mutate-v1-pod", pod)).refusal
    own_command = merged(pod, {"spec": {"containers": [{"name": "ray", "args": ["ray start"]}]}})
    assert "the operator generates" in (await Surroundings().review("/mutate-v1-pod", own_command)).refusal
