import pytest

from rayreconcile.reconcile.children import create_child, update_status
from rayreconcile.reconcile.names import fresh_names, short_label
from rayreconcile.reconcile.ownership import left_by_predecessor, remove_finalizer
from rayreconcile_api.kubernetes import Pod, ServiceAccount
from tests.support.clusters import head, patches, pond, stored

OWNERS = {
    "a deleted namesake": ({"uid": "former"}, True),
    "the owner itself": ({}, False),
    "one of another name": ({"uid": "other", "name": "lake"}, False),
}


@pytest.mark.parametrize(("metadata", "expected"), OWNERS.values(), ids=OWNERS)
def test_whose_child_awaits_collection(metadata, expected):
    assert left_by_predecessor(pond(), head(pond(metadata=metadata))) is expected


def test_a_finalizer_is_removed_once_and_alone():
    cluster = pond(metadata={"finalizers": ["ours", "theirs"]})
    assert patches(remove_finalizer(cluster, "ours"), "RayCluster") == [
        {"metadata": {"finalizers": ["theirs"]}}
    ]
    assert remove_finalizer(cluster, "gone") == []


def test_a_child_is_written_without_models_tuples_or_nulls():
    manifest = create_child(pond(), Pod, "a", spec={"list": (head().spec,), "absent": None}).manifest
    assert manifest["spec"] == {"list": [head().spec.to_wire()]}


def test_a_kind_without_a_status_cannot_report_one():
    with pytest.raises(TypeError, match="status"):
        update_status(stored(ServiceAccount, {"metadata": {"name": "a"}}), {})


def test_names_do_not_repeat_one_that_is_taken():
    first = next(fresh_names("a-", 0))
    assert next(fresh_names("a-", 0, {first})) != first


@pytest.mark.parametrize(("name", "label"), [("-" + "a" * 62, "r" + "a" * 62), ("1a", "1a")])
def test_a_label_starts_with_a_letter_or_digit(name, label):
    assert short_label(name) == label
