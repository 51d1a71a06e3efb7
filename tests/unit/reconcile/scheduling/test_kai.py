import pytest

from rayreconcile.actions import Log
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.scheduling.gang import Gang
from rayreconcile.reconcile.scheduling.kai import Kai
from tests.support.clusters import created, pond
from tests.support.gangs import under


@pytest.mark.parametrize(
    ("labels", "queue"), [({keys.KAI_QUEUE: "team"}, "team"), ({keys.KAI_QUEUE: ""}, None), ({}, None)]
)
def test_pods_are_made_with_or_without_a_queue(labels, queue):
    actions = under(Kai(), pond(metadata={"labels": labels}))
    pods = created(actions, "Pod")
    placed = [(pod["spec"]["schedulerName"], pod["metadata"]["labels"].get(keys.KAI_QUEUE)) for pod in pods]
    assert placed == [("kai-scheduler", queue)] * 3
    assert any(isinstance(each, Log) and keys.KAI_QUEUE in each.message for each in actions) == (
        queue is None
    )


def test_a_gang_without_pods_needs_no_queue():
    assert list(Kai().reserve(Gang(owner=pond()), ()).actions) == []
