import json

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.scheduling.yunikorn import YuniKorn
from tests.support.clusters import created, group, pond, template
from tests.support.gangs import GANG, under


def pods(cluster):
    return created(under(YuniKorn(), cluster, init_container_injection=False), "Pod")


def task_groups(cluster):
    (text,) = {pod["metadata"]["annotations"][keys.YUNIKORN_TASK_GROUPS] for pod in pods(cluster)}
    return text


def test_without_the_gang_label_pods_get_only_the_scheduler_and_its_labels():
    labels = {"yunikorn.apache.org/app-id": "app", "yunikorn.apache.org/queue": ""}
    for pod in pods(pond(metadata={"labels": labels})):
        assert pod["spec"]["schedulerName"] == "yunikorn"
        assert pod["metadata"]["labels"]["applicationId"] == "app"
        assert "queue" not in pod["metadata"]["labels"]
        assert (
            not {keys.YUNIKORN_TASK_GROUPS, keys.YUNIKORN_TASK_GROUP_NAME}
            & pod["metadata"]["annotations"].keys()
        )


def test_task_groups_are_compact_and_carry_placement():
    placement = {
        "tolerations": [{"key": "gpu"}],
        "affinity": {"nodeAffinity": {}},
        "nodeSelector": {"zone": "a"},
        "topologySpreadConstraints": [{"maxSkew": 1}],
    }
    workers = template(placement, resources={"limits": {"memory": "1Gi", "cpu": 1}})
    cluster = pond(group(template=workers, minReplicas=1, numOfHosts=2), metadata={"labels": GANG})
    assert task_groups(cluster) == (
        '[{"minResource":{},"name":"headgroup","minMember":1},'
        '{"minResource":{"cpu":"1","memory":"1Gi"},"nodeSelector":{"zone":"a"},"affinity":{"nodeAffinity":{}},'
        '"name":"small","tolerations":[{"key":"gpu"}],"minMember":2}]'
    )
    names = [pod["metadata"]["annotations"][keys.YUNIKORN_TASK_GROUP_NAME] for pod in pods(cluster)]
    assert names == ["headgroup", *["small"] * 4]


@pytest.mark.parametrize(("fields", "expected"), [({}, [1, 0]), ({"suspend": True, "minReplicas": 2}, [1])])
def test_an_empty_group_is_listed_and_a_suspended_one_is_not(fields, expected):
    listed = json.loads(task_groups(pond(group(**fields), metadata={"labels": GANG})))
    assert [each["minMember"] for each in listed] == expected


def test_the_users_task_groups_are_copied_unchanged():
    assert (
        task_groups(pond(metadata={"labels": GANG, "annotations": {keys.YUNIKORN_TASK_GROUPS: "[ mine ]"}}))
        == "[ mine ]"
    )


def test_it_needs_no_object():
    assert (YuniKorn().requires(), YuniKorn().reads(pond(metadata={"labels": GANG}))) == ((), ())
