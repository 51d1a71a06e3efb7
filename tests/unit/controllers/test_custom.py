"""What `controller` offers beyond namespaced children, in the simulator."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

import pytest

import rayreconcile as rr
from rayreconcile.testing import Simulator

SECOND = timedelta(seconds=1)
FINALIZER = "example.com/clean-up"


class Note(rr.Object):
    resource = rr.Resource("v1", "ConfigMap", "configmaps")


class Team(rr.Object):
    resource = rr.Resource("example.com/v1", "Team", "teams", namespaced=False)


class ClusterRole(rr.Object):
    resource = rr.Resource("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", namespaced=False)


@dataclass(frozen=True)
class Call(rr.Effect):
    pass


def named(model, name, namespace=None, **metadata):
    return model.model_validate(
        {"metadata": {"name": name, **metadata} | ({"namespace": namespace} if namespace else {})}
    )


def running(reconcile, *objects, model=Team, **options):
    world = Simulator(controllers=[rr.controller(model, reconcile, **options)])
    world.apply(*objects or [named(Team, "red")])
    world.settle()
    return world


class Outside:
    """Fails while it is `down`."""

    def __init__(self):
        self.down, self.calls, self.value = False, 0, "first"

    def __call__(self, _argument):
        self.calls += 1
        if self.down:
            raise ConnectionError("it is down")
        return self.value


READS = {
    "its own namespace": (lambda reader: reader.all(Note), ["a/x", "a/y"]),
    "another": (lambda reader: reader.all(Note, namespace="b"), ["b/x"]),
    "every namespace": (lambda reader: reader.all(Note, {"k": "v"}, namespace=""), ["a/x", "b/x"]),
    "two labels": (lambda reader: reader.all(Note, {"k": "v", "l": "w"}, namespace=""), ["b/x"]),
    "a cluster-scoped kind": (lambda reader: reader.all(Team), ["/red"]),
}


@pytest.mark.parametrize(("read", "expected"), READS.values(), ids=list(READS))
def test_reads(read, expected):
    seen = {}

    async def observe(note, reader):
        seen[note.namespace, note.name] = [f"{each.namespace}/{each.name}" for each in await read(reader)]

    notes = [
        named(Note, "x", "a", labels={"k": "v"}),
        named(Note, "y", "a"),
        named(Note, "x", "b", labels={"k": "v", "l": "w"}),
    ]
    running(lambda *_: [], *notes, named(Team, "red"), model=Note, observe=observe)
    assert seen["a", "y"] == expected


def test_a_cluster_scoped_object_has_children_of_both_scopes_and_takes_them_along():
    def reconcile(team, children):
        wanted = [(ClusterRole, "viewer", ""), (Note, "a/quota", "a"), (Note, "b/quota", "b")]
        return [
            rr.create_child(team, kind, key.rpartition("/")[2], namespace=namespace)
            for kind, key, namespace in wanted
            if key not in children.of(kind)
        ]

    world = running(reconcile, owns=[Note, ClusterRole])
    assert [repr(each.target) for each in world.effects] == [
        "ClusterRole viewer",
        "ConfigMap a/quota",
        "ConfigMap b/quota",
    ]
    assert "namespace" not in world.manifest(world.get(ClusterRole, "viewer"))["metadata"]

    world.delete(world.get(Team, "red"))
    world.settle()
    assert world.all(Note) == world.all(ClusterRole) == []


async def _get_a_note(_, reader):
    await reader.get(Note, "x")


MISTAKES = {
    "a child without a namespace": (
        lambda: rr.create_child(named(Team, "red"), Note, "x"),
        "name the namespace",
    ),
    "a child elsewhere": (
        lambda: rr.create_child(named(Note, "x", "a"), Note, "y", namespace="b"),
        "only objects of its",
    ),
    "a cluster-scoped child": (
        lambda: rr.create_child(named(Note, "x", "a"), ClusterRole, "y"),
        "only objects of its",
    ),
    "a read without a namespace": (
        lambda: running(list, observe=_get_a_note),
        "namespace of the ConfigMap x",
    ),
    "two ways to observe": (lambda: running(list, owns=[Note], observe=_get_a_note), "not both"),
    "no handler": (lambda: running(lambda *_: [Call()]), "no handler carries out Call"),
    "a poller without a pause": (lambda: rr.Poller(str, every=timedelta(0)), "above zero"),
}


@pytest.mark.parametrize(("mistake", "words"), MISTAKES.values(), ids=list(MISTAKES))
def test_a_mistake_names_its_cause(mistake, words):
    with pytest.raises((TypeError, ValueError), match=words):
        mistake()


def test_a_failing_handler_is_seen_by_the_next_pass_and_retried_with_back_off():
    outside, seen = Outside(), []
    outside.down = True

    def reconcile(_, children):
        seen[:] = [each.message for each in children.failures]
        return [Call(subject="Directory")]

    world = running(reconcile, handlers={Call: outside})
    assert seen == ["it is down"]
    assert world.events[-1].reason == "FailedToUpdateDirectory"

    outside.calls = 0
    for _ in range(60):
        world.advance(SECOND)
    assert outside.calls == 13  # 5 ms, doubled each time, adds up to 41 s.


async def test_an_async_handler_may_await_even_under_the_tests_own_event_loop():
    done = []

    async def handle(effect):
        await asyncio.sleep(0)
        done.append(effect)

    running(lambda *_: [] if done else [Call()], handlers={Call: handle})
    assert done == [Call()]


def test_a_poller_keeps_its_last_answer_through_an_error_and_ends_with_its_last_reader():
    outside, seen = Outside(), []
    poller = rr.Poller(outside, every=10 * SECOND)

    async def observe(team, reader):
        if (polled := reader.poll(poller, "key")) not in seen[-1:]:
            seen.append(polled)

    world = running(lambda *_: [], named(Team, "red"), named(Team, "blue"), observe=observe)
    outside.down, outside.value = True, "second"
    world.advance(10 * SECOND)
    outside.down = False
    world.advance(10 * SECOND)
    assert seen == [
        rr.Polled(),
        rr.Polled("first", True),
        rr.Polled("first", True, "it is down"),
        rr.Polled("second", True),
    ]

    for team in world.all(Team):
        world.delete(team)
    world.advance(60 * SECOND)
    assert outside.calls == 3


def test_nothing_is_done_before_the_finalizer_is_stored():
    seen = []
    running(
        lambda team, _: seen.append(team.metadata.finalizers) or [], finalizers={FINALIZER: lambda *_: []}
    )
    assert set(seen) == {(FINALIZER,)}


@pytest.mark.parametrize("lane", ["", "its own"])
def test_a_finalizer_stays_until_its_clean_up_has_succeeded_and_leaves_those_of_others(lane):
    outside = Outside()
    team = named(Team, "red", finalizers=["other.com/hold"])
    world = running(
        lambda *_: [], team, handlers={Call: outside}, finalizers={FINALIZER: lambda *_: [Call(lane=lane)]}
    )
    outside.down = True
    world.delete(team)
    world.advance(10 * SECOND)
    assert world.get(Team, "red").metadata.finalizers == ("other.com/hold", FINALIZER)

    outside.down, outside.calls = False, 0
    world.advance(60 * SECOND)
    assert (world.get(Team, "red").metadata.finalizers, outside.calls) == (("other.com/hold",), 1)


def test_a_clean_up_that_asks_to_be_woken_is_not_finished():
    def clean_up(team, children):
        end = team.metadata.deletion_timestamp + 5 * SECOND
        return [rr.WakeAt(end)] if children.now < end else []

    world = running(lambda *_: [], finalizers={FINALIZER: clean_up})
    world.delete(world.get(Team, "red"))
    world.advance(4 * SECOND)
    assert world.all(Team)
    world.advance(SECOND)
    assert not world.all(Team)
