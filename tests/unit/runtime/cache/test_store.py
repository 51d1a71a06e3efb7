from datetime import UTC, datetime

import pytest

from rayreconcile.runtime.cache.store import BY_ATTRIBUTE, BY_OWNER, Store
from rayreconcile_api.kubernetes import Pod

KEY = ("default", "a")
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def pod(version, name="a", *, uid="first", phase="", **metadata):
    metadata |= {"name": name, "uid": uid, "resourceVersion": str(version)}
    return Pod.model_validate({"metadata": metadata, "status": {"phase": phase or f"phase {version}"}})


def play(*steps):
    heard = []
    store = Store(lambda old, new: heard.append((old and old.uid, new and new.uid)))
    for step, *arguments in steps:
        if step == "gone":
            store.watched(*arguments, gone=True)
        else:
            getattr(store, step)(*arguments)
    return store, heard


DELETE = ("deleted", KEY, "first", NOW)
HISTORIES = {
    "a write shows before its event": ([("written", pod(9))], "9"),
    "an older event does not undo it": ([("written", pod(10)), ("watched", pod(9))], "10"),
    "nor a late reply a newer event": ([("watched", pod(10)), ("written", pod(9))], "10"),
    "a late reply revives nothing": ([("watched", pod(9)), ("gone", pod(10)), ("written", pod(9))], None),
    "a predecessor's deletion spares its successor": (
        [("written", pod(11, uid="second")), ("gone", pod(10))],
        "11",
    ),
    "a list drops what it lacks": ([("written", pod(9)), ("begin_list",), ("replace", [], 12)], None),
    "but not what was written meanwhile": (
        [("begin_list",), ("written", pod(13)), ("replace", [], 12)],
        "13",
    ),
    "a restored server may go back in time": (
        [("watched", pod(99)), ("begin_list",), ("replace", [pod(5)], 6)],
        "5",
    ),
    "a deletion ends with its event": ([("watched", pod(9)), DELETE, ("gone", pod(10))], None),
}


@pytest.mark.parametrize(("steps", "version"), HISTORIES.values(), ids=HISTORIES)
def test_which_version_is_held(steps, version):
    held = play(*steps)[0].get(KEY)
    assert (held and held.metadata.resource_version) == version


@pytest.mark.parametrize(
    ("later", "terminating"), [(pod(9), True), (pod(10), True), (pod(10, uid="second"), False)]
)
def test_our_delete_shows_until_the_object_is_gone(later, terminating):
    store, _ = play(("watched", pod(9)), DELETE, ("watched", later))
    assert store.get(KEY).terminating is terminating


def test_a_relist_reports_missed_deletes_and_successors():
    before = [("watched", pod(1)), ("watched", pod(2, "b", uid="b")), ("watched", pod(3, "c", uid="c"))]
    _, heard = play(*before, ("replace", [pod(8, uid="second"), pod(3, "c", uid="c")], 9))
    assert heard[3:] == [("b", None), ("first", "second")]


def test_echoes_and_invisible_changes_wake_nobody():
    store, heard = play(
        ("written", pod(9, phase="x")), ("watched", pod(9, phase="x")), ("watched", pod(10, phase="x"))
    )
    assert (len(heard), store.get(KEY).metadata.resource_version) == (1, "10")


def test_indexes_follow_changes():
    owner = {"apiVersion": "v1", "kind": "K", "name": "o", "uid": "owner", "controller": True}
    store, _ = play(("watched", pod(1, labels={"k": "x"}, ownerReferences=[owner])))
    assert (
        store.select(("default", "k", "x"))
        == store.select(("default", BY_OWNER, "owner"))
        == (store.get(KEY),)
    )
    assert store.select(("other", "k", "x")) == ()
    store.watched(pod(2, labels={"k": "y"}))
    assert store.select(("default", "k", "x")) == store.select(("default", BY_OWNER, "owner")) == ()
    assert store.select(("default", "k", "y")) == (store.get(KEY),)


def test_an_index_by_attribute_follows_edits():
    store, _ = play(("watched", pod(1)), ("watched", pod(2, "b", uid="second")))
    first, second = (("default", f"{BY_ATTRIBUTE}uid", uid) for uid in ("first", "second"))
    assert [each.name for each in store.select(first)] == ["a"]
    store.watched(pod(3, uid="second"))
    assert (store.select(first), len(store.select(second))) == ((), 2)
    assert list(store.terms(pod(3, uid="second"))) == [second]
