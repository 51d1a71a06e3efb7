from functools import partial

import pytest

from rayreconcile.actions import Effect
from rayreconcile.reconcile.cluster.children.gang import cluster_gang
from rayreconcile.reconcile.scheduling.in_tree import PROTECTION, InTree, ResizableInTree
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.gangs import PodGroup, PriorityClass, ResizablePodGroup, ResizableWorkload, Workload
from tests.support.clusters import at, created, group, patches, pod_changes, pond, stored, warnings
from tests.support.gangs import GANG, STRANGER, under

decide = partial(under, InTree())


def ganged(replicas=2, **spec):
    return pond(group(replicas=replicas), metadata={"labels": GANG}, **spec)


def made(model, replicas=2, **metadata):
    return stored(model, created(decide(ganged(replicas)), model.resource.kind)[0], metadata=metadata)


def test_a_workload_and_a_pod_group_describe_the_cluster():
    policy = {"schedulingPolicy": {"gang": {"minCount": 3}}}
    workload, pod_group = made(Workload), made(PodGroup)
    assert (workload.name, pod_group.name) == ("pond", "pond-cluster")
    assert workload.spec == {
        "controllerRef": {"apiGroup": "ray.io", "kind": "RayCluster", "name": "pond"},
        "podGroupTemplates": [{"name": "cluster"} | policy],
    }
    origin = {"workload": {"workloadName": "pond", "podGroupTemplateName": "cluster"}}
    assert pod_group.spec == {"podGroupTemplateRef": origin} | policy
    assert all(
        pond().owns(each) and each.labels == {"ray.io/cluster": "pond"} for each in (workload, pod_group)
    )
    joined = {"schedulerName": "default-scheduler", "schedulingGroup": {"podGroupName": "pond-cluster"}}
    assert [joined.items() <= pod["spec"].items() for pod in created(decide(ganged()), "Pod")] == [True] * 3


@pytest.mark.parametrize("cluster", [pond(), ganged(enableInTreeAutoscaling=True)])
def test_other_clusters_are_left_untouched(cluster):
    pods = created(decide(cluster), "Pod")
    assert [{"schedulerName", "schedulingGroup"} & pod["spec"].keys() for pod in pods] == [set()] * 3


BOTH = [made(Workload), made(PodGroup)]
PROTECTED, GOING = {"finalizers": [PROTECTION]}, {"deletionTimestamp": at(0)}
THEIRS = {"ownerReferences": [STRANGER]}
STEPS = {
    "new": (ganged(), [], ["Create Workload", "Create PodGroup"], True),
    "settled": (ganged(), BOTH, [], True),
    "a lost PodGroup": (ganged(), BOTH[:1], ["Create PodGroup"], True),
    "resized": (ganged(3), BOTH, ["Delete PodGroup"], False),
    "protected": (
        ganged(3),
        [BOTH[0], made(PodGroup, **PROTECTED)],
        ["Patch PodGroup", "Delete PodGroup"],
        False,
    ),
    "stuck": (ganged(), [BOTH[0], made(PodGroup, **PROTECTED, **GOING)], ["Patch PodGroup"], False),
    "the PodGroup is going": (ganged(3), [BOTH[0], made(PodGroup, **GOING)], [], False),
    "the PodGroup has gone": (ganged(3), BOTH[:1], ["Delete Workload"], False),
    "the Workload is going": (ganged(3), [made(Workload, **GOING)], [], False),
    "only the Workload is stale": (ganged(), [made(Workload, 1), BOTH[1]], ["Delete PodGroup"], False),
    "only the PodGroup is stale": (ganged(), [BOTH[0], made(PodGroup, 1)], ["Delete PodGroup"], False),
    "no longer labelled": (pond(), BOTH, ["Delete PodGroup"], True),
    "and then": (pond(), BOTH[:1], ["Delete Workload"], True),
    "suspended": (ganged(suspend=True), BOTH, ["Delete PodGroup"], False),
    "another's stays on clean-up": (pond(), [made(Workload, **THEIRS)], [], True),
}


@pytest.mark.parametrize(("cluster", "existing", "writes", "pods_start"), STEPS.values(), ids=STEPS)
def test_one_step_a_pass_and_waiting_is_no_error(cluster, existing, writes, pods_start):
    actions = decide(cluster, existing=existing)
    effects = [each for each in actions if isinstance(each, Effect)]
    described = [f"{type(each).__name__} {each.target.resource.kind}" for each in effects]
    assert [each for each in described if each.endswith(("Workload", "PodGroup"))] == writes
    assert (bool(pod_changes(actions)), warnings(actions)) == (pods_start, [])


def test_only_the_protection_is_removed():
    existing = [BOTH[0], made(PodGroup, finalizers=["mine", PROTECTION])]
    assert patches(decide(ganged(3), existing=existing), "PodGroup") == [
        {"metadata": {"finalizers": ["mine"]}}
    ]


def test_anothers_workload_holds_the_pods_back():
    actions = decide(ganged(), existing=[made(Workload, **THEIRS)])
    assert (pod_changes(actions), warnings(actions)) == ([], ["WorkloadNameCollision"])


def test_a_pod_group_that_is_going_does_not_take_its_workload_along():
    gang = cluster_gang(ganged(), DEFAULTS)
    needs = InTree().reserve(gang, [made(Workload), made(PodGroup, **GOING)])
    assert (list(needs.actions), bool(needs.waiting_for)) == ([], True)


decide_resizable = partial(under, ResizableInTree())


def resizable(cluster, existing=()):
    actions = decide_resizable(cluster, existing=existing)
    models = (ResizableWorkload, ResizablePodGroup)
    return [stored(model, created(actions, model.resource.kind)[0]) for model in models]


def test_v1alpha3_names_the_template_in_its_own_way():
    workload, pod_group = created(decide_resizable(ganged()), "Workload") + created(
        decide_resizable(ganged()), "PodGroup"
    )
    assert {workload["apiVersion"], pod_group["apiVersion"]} == {"scheduling.k8s.io/v1alpha3"}
    assert workload["spec"] == made(Workload).spec
    assert pod_group["spec"] == {
        "workloadRef": {"workloadName": "pond", "templateName": "cluster"},
        "schedulingPolicy": {"gang": {"minCount": 3}},
    }


SMALL, LARGE = resizable(ganged()), resizable(ganged(3))
NO_GANG = SMALL[1].model_copy(update={"spec": {"schedulingPolicy": {"basic": {}}}})
RESIZES = {
    "settled": (LARGE, [], True),
    "both, the Workload first": (SMALL[::-1], ["Patch Workload", "Patch PodGroup"], True),
    "after a crash between them": ([LARGE[0], SMALL[1]], ["Patch PodGroup"], True),
    "a lost PodGroup": (SMALL[:1], ["Patch Workload", "Create PodGroup"], True),
    "a policy cannot become a gang": ([LARGE[0], NO_GANG], ["Delete PodGroup"], False),
}


@pytest.mark.parametrize(("existing", "writes", "pods_start"), RESIZES.values(), ids=RESIZES)
def test_v1alpha3_is_resized_in_place_before_any_pod_is_made(existing, writes, pods_start):
    actions = decide_resizable(ganged(3), existing=existing)
    effects = [each for each in actions if isinstance(each, Effect)]
    described = [f"{type(each).__name__} {each.target.resource.kind}" for each in effects]
    described = [each for each in described if each.endswith(("Workload", "PodGroup", "Pod"))]
    assert described == writes + ["Create Pod"] * (4 if pods_start else 0)


def test_v1alpha3_waits_only_for_the_pods_that_an_autoscaler_must_keep():
    cluster = pond(group(replicas=4, minReplicas=1), metadata={"labels": GANG}, enableInTreeAutoscaling=True)
    assert resizable(cluster)[1].spec["schedulingPolicy"] == {"gang": {"minCount": 2}}
    assert ["schedulingGroup" in pod["spec"] for pod in created(decide_resizable(cluster), "Pod")] == [
        True
    ] * 5


PATIENT = PriorityClass.model_validate({"metadata": {"name": "batch"}, "preemptionPolicy": "Never"})
CLASS, NEVER = {"priorityClassName": "batch"}, {"preemptionPolicy": "Never"}
PRIORITIES = {
    "none": ({}, [], {}),
    "the policy of the class": (CLASS, [PATIENT], CLASS | NEVER),
    "the head's own policy": (CLASS | NEVER, [], CLASS | NEVER),
    "a class that cannot be read": (CLASS, [], CLASS),
}


@pytest.mark.parametrize(("head", "classes", "copied"), PRIORITIES.values(), ids=PRIORITIES)
def test_v1alpha3_has_the_priority_of_the_head(head, classes, copied):
    manifest = ganged().to_wire()
    manifest["spec"]["headGroupSpec"]["template"]["spec"] |= head
    cluster = type(ganged()).model_validate(manifest)
    assert ((PriorityClass, "batch") in ResizableInTree().reads(cluster)) == bool(head)
    workload, pod_group = resizable(cluster, classes)
    for spec in (workload.spec["podGroupTemplates"][0], pod_group.spec):
        assert {key: spec[key] for key in spec.keys() & {*CLASS, *NEVER}} == copied
