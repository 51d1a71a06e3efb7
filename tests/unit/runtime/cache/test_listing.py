"""What stays in memory of a listed object, and how it is read again."""

import json
import random
import zlib
from contextlib import asynccontextmanager

import anyio
import pytest

from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.cache.reader import UNPACKED_AT_ONCE, CacheReader
from rayreconcile.runtime.controller import Watch
from rayreconcile.runtime.errors import UndecodableError
from rayreconcile.runtime.subscriptions import Follower, Subscriptions
from rayreconcile_api.kubernetes import Node, Pod, Secret

LISTS = {
    "the JSON, until it is needed": (Watch(Pod), 10, True),
    "also of a cluster-scoped kind": (Watch(Node), 10, True),
    "no value of a Secret": (Watch(Secret), 10, False),
    "only the model of a large object": (Watch(Pod), 50_000, False),
    "and of one that had to be decoded": (
        Watch(Pod, keep=lambda pod: pod.status.phase == "Pending"),
        10,
        False,
    ),
}


class OneList:
    def __init__(self, *items):
        self._page = {"metadata": {"resourceVersion": "1"}, "items": items}

    async def send(self, *_, **__):
        return json.dumps(self._page).encode()

    async def stream(self, *_, **__):
        yield await anyio.sleep_forever()


@pytest.mark.parametrize(("watch", "size", "kept"), LISTS.values(), ids=LISTS)
async def test_what_is_kept(watch, size, kept):
    value = random.Random(0).randbytes(size).hex()
    item = {"metadata": {"name": "a", "resourceVersion": "1"}, "data": {"key": value}}
    informer = Informer(OneList(item), watch, None, lambda *_: None, lambda _: None)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(informer.run)
        await informer.ready()
        tasks.cancel_scope.cancel()
    [entry], expected = informer.store, watch.model.model_validate(item)
    assert (entry.decoded, value.encode() in zlib.decompress(entry._packed)) == (False, kept)
    assert informer.store.get((expected.namespace, "a")) == expected


def pods(count, **fields):
    return [{"metadata": {"name": f"p{n}", "resourceVersion": "1"}, **fields} for n in range(count)]


@asynccontextmanager
async def reading(items):
    async with anyio.create_task_group() as tasks:
        cache = Cache(OneList(*items), tasks, Subscriptions())
        informer, desired = cache.informer(Watch(Pod), "default"), Pod(metadata={})
        await informer.ready()
        yield CacheReader(cache, {}, Follower(lambda: None), desired, seed=0, failures=()), informer.store
        tasks.cancel_scope.cancel()


async def test_a_large_read_lets_other_work_run_and_shows_what_changed_meanwhile():
    async def delete_both_ends():
        unpacked.append(sum(each.decoded for each in store))
        for each in (items[0], items[-1]):
            store.watched(Pod.model_validate(each), gone=True)

    items, unpacked = pods(3 * UNPACKED_AT_ONCE), []
    async with reading(items) as (reader, store), anyio.create_task_group() as tasks:
        tasks.start_soon(delete_both_ends)
        found = await reader.all(Pod)
    assert unpacked == [UNPACKED_AT_ONCE]
    assert [each.name for each in found] == [each["metadata"]["name"] for each in items[1:-1]]


def phase(pod):
    return pod.status.phase


async def test_summaries_leave_the_objects_packed():
    async with reading(pods(2)) as (reader, store):
        found = await reader.summaries(Pod, phase)
    assert found == {("default", "p0"): "Pending", ("default", "p1"): "Pending"}
    assert not any(each.decoded for each in store)


async def test_an_unreadable_object_is_not_taken_for_absent_in_a_summary():
    async with reading(pods(1, status={"conditions": 1})) as (reader, _):
        with pytest.raises(UndecodableError, match="p0"):
            await reader.summaries(Pod, phase)
