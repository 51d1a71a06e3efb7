"""What stays in memory of a listed object."""

import json
import random
import zlib

import anyio
import pytest

from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.controller import Watch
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
    def __init__(self, item):
        self._page = {"metadata": {"resourceVersion": "1"}, "items": [item]}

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
