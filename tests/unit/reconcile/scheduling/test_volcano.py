from functools import partial

import pytest

from rayreconcile.actions import Create, Effect
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.scheduling.gang import Gang
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile_api.gangs import VolcanoPodGroup
from tests.support.clusters import (
    after,
    at,
    created,
    group,
    head,
    patches,
    pod_changes,
    pond,
    stored,
    template,
    warnings,
    worker,
)
from tests.support.gangs import STRANGER, SUSPENDED, under

decide = partial(under, Volcano(), init_container_injection=False)
LABELS = {"volcano.sh/queue-name": "night", "ray.io/priority-class-name": "high"}


def pod_group(cluster=None, **changes):
    return stored(VolcanoPodGroup, created(decide(cluster or pond()), "PodGroup")[0], **changes)


def sized(cpu):
    return template(resources={"requests": {"cpu": cpu}})


def test_the_pod_group_precedes_the_pods_and_its_refusal_stops_them():
    cluster = pond(metadata={"labels": LABELS, "annotations": {"note": "kept", "rayreconcile/own": "not"}})
    first, *pods = [each for each in decide(cluster) if isinstance(each, Create)]
    assert (first.target.name, first.lane, len(pods)) == ("ray-pond-pg", "", 3)
    assert first.manifest["metadata"]["ownerReferences"] == [cluster.as_owner()]
    assert first.manifest["metadata"]["annotations"].keys() == {"note", keys.FIELDS_FROM_LABELS}
    assert first.manifest["status"] == {"phase": "Pending"}
    size = {"minMember": 3, "minResources": {"cpu": "2"}}
    assert first.manifest["spec"] == size | {"queue": "night", "priorityClassName": "high"}
    for pod, task in zip((each.manifest for each in pods), ("headgroup", "small", "small"), strict=True):
        joined = {"scheduling.k8s.io/group-name": "ray-pond-pg", "volcano.sh/task-spec": task}
        assert joined.items() <= pod["metadata"]["annotations"].items()
        assert LABELS.items() <= pod["metadata"]["labels"].items()
        assert (pod["spec"]["schedulerName"], pod["spec"].get("priorityClassName")) == ("volcano", None)


WIDE = group(replicas=3, minReplicas=1, numOfHosts=2, template=sized("2"))
SIZES = {
    "fixed": (pond(WIDE, head={"template": sized("1")}), 7, {"cpu": "13"}),
    "autoscaling counts the minimum and the sidecar": (
        pond(WIDE, head={"template": sized("1")}, enableInTreeAutoscaling=True),
        3,
        {"cpu": "5500m", "memory": "512Mi"},
    ),
    "replicas out of bounds": (pond(group(replicas=9)), 5, {"cpu": "4"}),
    "an empty group names its resources": (pond(group(replicas=0)), 1, {"cpu": "0"}),
    "a suspended group": (pond(group(suspend=True)), 1, {}),
}


@pytest.mark.parametrize(("cluster", "members", "resources"), SIZES.values(), ids=SIZES)
def test_size(cluster, members, resources):
    assert pod_group(cluster).spec == {"minMember": members, "minResources": resources}


def labelled(labels):
    return pond(metadata={"labels": labels})


UPDATES = {
    "settled": (pond(), pod_group(), None),
    "quantities compare by value": (pond(), pod_group(spec={"minResources": {"cpu": "2000m"}}), None),
    "a queue that someone else chose stays": (pond(), pod_group(spec={"queue": "default"}), None),
    "scaled": (pond(group(replicas=1)), pod_group(), {"minMember": 2, "minResources": {"cpu": "1"}}),
    "a resource is dropped": (
        pond(),
        pod_group(spec={"minResources": {"gpu": 1}}),
        {"minMember": 3, "minResources": {"cpu": "2", "gpu": None}},
    ),
    "labels are added": (labelled(LABELS), pod_group(), {"queue": "night", "priorityClassName": "high"}),
    "labels are removed": (pond(), pod_group(labelled(LABELS)), {"queue": None, "priorityClassName": None}),
    "made by the user": (
        pond(),
        pod_group(metadata={"ownerReferences": None}, spec={"minMember": 1}),
        {"minMember": 3, "minResources": {"cpu": "2"}},
    ),
}


@pytest.mark.parametrize(("cluster", "existing", "expected"), UPDATES.values(), ids=UPDATES)
def test_update(cluster, existing, expected):
    changes = patches(decide(cluster, existing=[existing]), "PodGroup")
    assert [each["spec"] for each in changes] == ([expected] if expected else [])


@pytest.mark.parametrize("fields", [{}, {"minReplicas": 9}], ids=["valid", "invalid"])
def test_a_suspended_cluster_releases_its_gang_once_its_pods_are_gone(fields):
    cluster, existing = pond(group(**fields), suspend=True), [pod_group()]
    assert not patches(decide(cluster, head(ends_in=5), existing=existing), "PodGroup")
    (release,) = patches(decide(cluster, existing=existing), "PodGroup")
    assert release["spec"] == {"minMember": 0, "minResources": {"cpu": None}}


def test_a_suspended_cluster_needs_no_further_write_and_no_new_pod_group():
    cluster, released = (
        pond(suspend=True, status=SUSPENDED),
        pod_group(spec={"minMember": None, "minResources": None}),
    )
    assert not patches(decide(cluster, existing=[released]), "PodGroup")
    assert not created(decide(cluster), "PodGroup")


def test_the_gang_is_back_before_the_first_pod():
    existing, cluster = [pod_group(spec={"minMember": 0, "minResources": None})], pond(status=SUSPENDED)
    resuming = decide(cluster, existing=existing)
    assert not pod_changes(resuming)
    effects = [
        each for each in decide(after(cluster, resuming), existing=existing) if isinstance(each, Effect)
    ]
    assert [each.subject for each in effects if each.subject] == ["PodGroup", "HeadPod", *["WorkerPod"] * 2]


BLOCKERS = {
    "a job's": ({"ownerReferences": [STRANGER]}, ["PodGroupNameCollision"], "belongs to RayJob pond"),
    "a deleted namesake's": (
        {"ownerReferences": [STRANGER | {"kind": "RayCluster"}]},
        [],
        "deleted RayCluster",
    ),
    "terminating": ({"deletionTimestamp": at(0)}, [], "deleted PodGroup"),
}


@pytest.mark.parametrize(("metadata", "events", "reason"), BLOCKERS.values(), ids=BLOCKERS)
def test_an_unusable_pod_group_is_left_alone_and_holds_pods_back(metadata, events, reason):
    actions = decide(pond(), existing=[pod_group(metadata=metadata, spec={"minMember": 8})])
    assert (pod_changes(actions), patches(actions, "PodGroup"), warnings(actions)) == ([], [], events)
    assert reason in after(pond(), actions).status.reason


def test_suspension_does_not_release_anothers_gang():
    theirs = pod_group(metadata={"ownerReferences": [STRANGER]})
    assert not patches(decide(pond(suspend=True), existing=[theirs]), "PodGroup")


def test_a_jobs_cluster_joins_the_jobs_pod_group():
    cluster = labelled({"ray.io/originated-from-crd": "RayJob", "ray.io/originated-from-cr-name": "tally"})
    actions = decide(cluster, head(cluster), worker("a", cluster=cluster))
    (pod,) = created(actions, "Pod")
    assert pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"] == "ray-tally-pg"
    assert not created(actions, "PodGroup")
    assert not Volcano().reads(cluster)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({keys.VOLCANO_TOPOLOGY_MODE: "soft"}, {"mode": "soft"}),
        (
            {keys.VOLCANO_TOPOLOGY_MODE: "hard", keys.VOLCANO_HIGHEST_TIER: "2"},
            {"mode": "hard", "highestTierAllowed": 2},
        ),
        ({keys.VOLCANO_HIGHEST_TIER: "two"}, None),
    ],
)
def test_network_topology(labels, expected):
    assert pod_group(labelled(labels)).spec.get("networkTopology") == expected


def test_a_tier_that_is_no_number_is_named():
    cluster = labelled({keys.VOLCANO_TOPOLOGY_MODE: "hard", keys.VOLCANO_HIGHEST_TIER: "two"})
    actions = decide(cluster)
    assert (pod_changes(actions), warnings(actions)) == ([], ["FailedToCreatePodGroup"])
    assert f"{keys.VOLCANO_HIGHEST_TIER} is 'two'" in after(cluster, actions).status.reason


def test_the_note_names_the_fields_that_labels_set():
    def note(manifest):
        return manifest["metadata"].get("annotations", {}).get(keys.FIELDS_FROM_LABELS)

    [added] = patches(decide(labelled(LABELS), existing=[pod_group()]), "PodGroup")
    [removed] = patches(decide(pond(), existing=[pod_group(labelled(LABELS))]), "PodGroup")
    assert [note(each) for each in (pod_group().to_wire(), added, removed)] == [
        None,
        "queue,priorityClassName",
        None,
    ]


def test_an_empty_gang_does_not_contest_anothers_pod_group():
    needs = Volcano().reserve(Gang(owner=pond()), [pod_group(metadata={"ownerReferences": [STRANGER]})])
    assert (list(needs.actions), needs.waiting_for) == ([], "")
