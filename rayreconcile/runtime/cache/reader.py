"""The view of the caches that one pass gets. It notes each read, so that a change of it wakes the object."""

from collections.abc import Callable, Hashable, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any, cast

import anyio.lowlevel

from rayreconcile.actions import Failure
from rayreconcile.runtime.cache.decoding import Decoder
from rayreconcile.runtime.cache.entry import Summary
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.cache.store import (
    BY_ATTRIBUTE,
    BY_NAME,
    BY_OWNER,
    EVERYTHING,
    Store,
    Term,
    Unreadable,
    attribute_summary,
)
from rayreconcile.runtime.controller import Child, Key, Polled, Poller, Reader, Value, Watch
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile.runtime.requests import Request
from rayreconcile.runtime.subscriptions import Follower
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, Ref

DRY_RUN_SECONDS = 5
UNPACKED_AT_ONCE = 20
"""A pass that reads thousands of packed objects must not hold up the others, or the Lease."""


class CacheReader(Reader):
    def __init__(
        self,
        cache: Cache,
        watches: Mapping[type[Object], Watch],
        follower: Follower,
        desired: Object,
        *,
        seed: int,
        failures: tuple[Failure, ...],
    ) -> None:
        super().__init__(desired, seed=seed, failures=failures)
        self.topics: set[Hashable] = set()
        self._cache = cache
        self._watches = watches
        self._follower = follower
        self._unpacked = 0
        self._topics_of: dict[type[Object], list[Hashable]] = {}
        follower.progress = ()

    @property
    def now(self) -> datetime:
        return datetime.now(UTC)

    def poll(self, poller: Poller[Key, Value], key: Key) -> Polled[Value]:
        self.follow((poller, key))
        return self._cache.answer((poller, key))

    def follow(self, topic: Hashable) -> None:
        self.topics.add(topic)
        self._cache.subscriptions.follow(self._follower, topic)

    def take_as_progress(self, *models: type[Object]) -> None:
        self._follower.progress = [topic for model in models for topic in self._topics_of.get(model, ())]

    def knows_absent(self, model: type[Object], name: str) -> bool:
        watch, namespace = self._watches.get(model), self._scope(model, None)
        if watch is None or watch.keep is None or watch.label:
            return False
        informer = self._cache.informer(watch, namespace)
        return not informer.refused and (namespace, name) not in informer.dropped

    async def having(self, model: type[Child], attribute: str, value: str) -> tuple[Child, ...]:
        term = (self._scope(model, None), BY_ATTRIBUTE + attribute, value)
        found = await self._select(model, term, attribute_summary(attribute))
        return tuple(_readable(model, each) for each in found)

    async def summaries(
        self, model: type[Child], summary: Callable[[Child], Value], *, label: tuple[str, str] | None = None
    ) -> dict[tuple[str, str], Value]:
        term, taken = ("", *(label or (EVERYTHING, ""))), _unless_unreadable(summary)
        entries = (entry for store in await self._stores(model, term, taken) for entry in store.find(term))
        return {each.key: cast(Value, _readable(model, each.summary(taken))) for each in entries}

    async def refusal(self, pod_template: Json) -> str:
        """From a dry run, which stores nothing. An error that may pass is no refusal."""
        pod = pod_template | {"metadata": pod_template.get("metadata", {}) | {"generateName": "dry-run-"}}
        request = Request("POST", Pod.resource.path(self._desired.namespace), pod)
        try:
            await self._cache.client.send(request, {"dryRun": "All"}, timeout=DRY_RUN_SECONDS)
        except ApiError as error:
            return "" if error.transient else str(error)
        return ""

    async def _get(self, model: type[Child], namespace: str, name: str) -> Child | None:
        found = await self._select(model, (namespace, BY_NAME, name))
        return _readable(model, found[0]) if found else None

    async def _fetch(self, model: type[Child], namespace: str, name: str) -> Child | None:
        body = await self._cache.client.read(Ref(model.resource, namespace, name))
        return _readable(model, Decoder(model).object(body)) if body else None

    async def _owned(self, model: type[Child], namespace: str) -> tuple[Child, ...]:
        found = await self._select(model, (namespace, BY_OWNER, self._desired.uid))
        return tuple(_readable(model, each) for each in found)

    async def _labelled(
        self, model: type[Child], namespace: str, labels: Mapping[str, str]
    ) -> tuple[Child, ...]:
        found = await self._select(model, (namespace, *next(iter(labels.items()), (EVERYTHING, ""))))
        if len(labels) > 1:  # Only the first is indexed.
            found = [each for each in found if labels.items() <= each.labels.items()]
        return tuple(_readable(model, each) for each in found)

    async def _select(
        self, model: type[Object], term: Term, summary: Summary[Any] | None = None
    ) -> list[Object]:
        stores = await self._stores(model, term, summary)
        for store in stores:
            for _ in store.unpack(term):
                self._unpacked += 1
                if self._unpacked % UNPACKED_AT_ONCE == 0:
                    await anyio.lowlevel.checkpoint()
        return [each for store in stores for each in store.select(term)]

    async def _stores(self, model: type[Object], term: Term, summary: Summary[Any] | None) -> list[Store]:
        """Those that may hold what the term selects. It is followed in each."""
        watch, namespace = self._watches.get(model) or Watch(model), term[0]
        informers = [self._cache.informer(watch, namespace)] if namespace else self._cache.start(watch)
        for informer in informers:
            try:
                await informer.ready()
            except ApiError:
                self.follow(informer)  # The permission or the CRD may come later.
                raise
            if summary:
                await informer.store.summarize(summary)
            self.follow(topic := (informer, term))
            self._topics_of.setdefault(model, []).append(topic)
        return [each.store for each in informers]


@cache
def _unless_unreadable(summary: Summary[Any]) -> Summary[Any]:
    return lambda stored: stored if type(stored) is Unreadable else summary(stored)


def _readable(_model: type[Child], stored: Object) -> Child:
    if type(stored) is Unreadable:
        raise UndecodableError(stored.error)
    return cast(Child, stored)
