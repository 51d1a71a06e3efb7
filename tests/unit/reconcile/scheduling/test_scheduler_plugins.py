from functools import partial

import pytest

from rayreconcile.actions import Effect
from rayreconcile.reconcile.scheduling.scheduler_plugins import SchedulerPlugins
from rayreconcile_api.gangs import CoschedulingPodGroup
from tests.support.clusters import created, group, pod_changes, pond, stored, warnings
from tests.support.gangs import GANG, STRANGER, under

decide = partial(under, SchedulerPlugins(), init_container_injection=False)
ganged = partial(pond, metadata={"labels": GANG})


def placements(actions):
    label = "scheduling.x-k8s.io/pod-group"
    return {
        (pod["spec"]["schedulerName"], pod["metadata"]["labels"].get(label))
        for pod in created(actions, "Pod")
    }


def test_without_the_label_there_is_no_pod_group():
    actions = decide(pond())
    assert placements(actions) == {("scheduler-plugins-scheduler", None)}
    assert not created(actions, "PodGroup")
    assert not SchedulerPlugins().reads(pond())


def test_the_gang_is_the_desired_pods_even_with_autoscaling():
    actions = decide(ganged(enableInTreeAutoscaling=True))
    (made,) = created(actions, "PodGroup")
    assert made["spec"] == {"minMember": 3, "minResources": {"cpu": "2500m", "memory": "512Mi"}}
    owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": "pond", "uid": "uid-pond"}
    assert made["metadata"]["ownerReferences"] == [owner]
    assert placements(actions) == {("scheduler-plugins-scheduler", "pond")}


CASES = {
    "grown": (ganged(group(replicas=3)), {}, [], 4),
    "shrunk": (ganged(group(replicas=1)), {}, ["PodGroupTooLarge"], 2),
    "suspended": (ganged(suspend=True), {}, [], 0),
    "another's": (ganged(), {"ownerReferences": [STRANGER]}, ["PodGroupNameCollision"], 0),
    "settled": (ganged(), {}, [], 3),
}


@pytest.mark.parametrize(("cluster", "metadata", "events", "pods"), CASES.values(), ids=CASES)
def test_an_existing_pod_group_is_never_written(cluster, metadata, events, pods):
    existing = stored(CoschedulingPodGroup, created(decide(ganged()), "PodGroup")[0], metadata=metadata)
    actions = decide(cluster, existing=[existing])
    assert not [each for each in actions if isinstance(each, Effect) and each.subject == "PodGroup"]
    assert (warnings(actions), len(pod_changes(actions))) == (events, pods)
