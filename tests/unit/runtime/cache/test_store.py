import json
import operator
import zlib
from datetime import UTC, datetime

import pytest

from rayreconcile.runtime.cache import store as store_module
from rayreconcile.runtime.cache.entry import Entry
from rayreconcile.runtime.cache.store import BY_ATTRIBUTE, BY_OWNER, Store, Unreadable
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

KEY = ("default", "a")
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def pod(version, name="a", *, uid="first", phase="", **metadata):
    metadata |= {"name": name, "uid": uid, "resourceVersion": str(version)}
    return Pod.model_validate({"metadata": metadata, "status": {"phase": phase or f"phase {version}"}})


def play(*steps):
    heard = []
    store = Store(lambda old, new: heard.append((old and old.read().uid, new and new.read().uid)))
    for step, *arguments in steps:
        if step == "gone":
            store.watched(*arguments, gone=True)
        elif step == "replace":
            store.replace(map(Entry.packed, arguments[0]), arguments[1])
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
    assert list(store.terms(Entry.packed(pod(3, uid="second")))) == [second]


@pytest.fixture
def small(monkeypatch):
    """A store that keeps two objects decoded, beyond its recent reads of three or more."""
    monkeypatch.setattr(store_module, "LARGE_READ", 3)
    return Store(lambda old, new: None, kept_decoded=2)


def decoded(store):
    return "".join(sorted(each.key[1] for each in store if each.decoded))


def test_only_what_was_used_last_stays_decoded(small):
    small.replace([Entry.packed(pod(1, name)) for name in "abcde"], 1)
    assert decoded(small) == ""
    for name in "abac":
        small.get(("default", name))
    assert decoded(small) == "ac"
    small.watched(pod(2, "f"))
    assert decoded(small) == "cf"


def test_a_large_read_stays_decoded_whole(small):
    for version, name in enumerate("abcdefgh", 1):
        small.watched(pod(version, name, labels={"size": "large" if name < "f" else name}))
    first = small.select(("default", "size", "large"))
    small.get(("default", "f"))
    assert all(map(operator.is_, first, small.select(("default", "size", "large"))))


def test_large_reads_that_take_turns_stay_decoded_until_they_are_old(small, monkeypatch):
    small.replace([Entry.packed(pod(1, name, labels={"half": str(name < "f")})) for name in "abcdefghij"], 1)
    for half in ("True", "False"):
        small.select(("default", "half", half))
    assert decoded(small) == "abcdefghij"
    monkeypatch.setattr(store_module, "LARGE_READ_SECONDS", 0)
    for name in "ababab":
        small.select(("default", store_module.BY_NAME, name))
    assert decoded(small) == "ab"


TEMPLATE = {"spec": {"containers": [{"name": "ray", "future": {"a": None}}]}}
METADATA = {"name": "a", "resourceVersion": "1", "deletionTimestamp": "2030-01-01T00:00:00.5+02:00"}
TOKEN = {"name": "RAY_AUTH_TOKEN", "valueFrom": {"secretKeyRef": {"name": "secret"}}}


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (RayCluster, {"spec": {"headGroupSpec": {"template": TEMPLATE}, "suspend": False}}),
        (Pod, {"spec": {"containers": [{"name": "ray", "env": [TOKEN]}]}}),
        (Unreadable, {"error": "why"}),
    ],
)
def test_a_packed_object_comes_back_as_it_was(model, fields):
    stored = model.model_validate_json(json.dumps({"metadata": METADATA} | fields))
    store, _ = play(("replace", [stored], 1))
    assert decoded(store) == ""
    assert (store.get(KEY), store.get(KEY).to_wire()) == (stored, stored.to_wire())


def test_a_model_that_cannot_be_packed_stays_decoded():
    class Local(Pod):
        pass

    stored = Local.model_validate({"metadata": METADATA})
    assert play(("replace", [stored], 1))[0].get(KEY) is stored


def test_our_delete_outlasts_packing_and_a_relist():
    store, heard = play(("replace", [pod(9)], 9), DELETE, ("replace", [pod(9)], 10))
    assert (store.get(KEY).terminating, len(heard)) == (True, 2)


async def test_indexes_summaries_and_an_unchanged_list_unpack_nothing(small, monkeypatch):
    def phase(stored):
        return stored.status.phase

    def listed():
        return [Entry.packed(pod(1, name, labels={"k": name})) for name in "ab"]

    small.replace(listed(), 1)
    await small.summarize(phase)
    monkeypatch.delattr(zlib, "decompress")
    small.replace(listed(), 2)
    assert [each.summary(phase) for each in small.find(("default", "k", "b"))] == ["phase 1"]


async def test_a_summary_that_fails_does_not_stop_the_watch(small):
    def broken(stored):
        raise ValueError("no summary")

    await small.summarize(broken)
    small.watched(pod(1))
    with pytest.raises(ValueError, match="no summary"):
        next(iter(small)).summary(broken)
