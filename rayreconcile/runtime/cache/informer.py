"""Keeps a store equal to the server's objects of one kind: list, then watch from the list's version."""

import math
import random
import time
from collections.abc import Callable, Iterable
from contextlib import aclosing

import anyio
import structlog
from tenacity import AsyncRetrying, retry_if_exception_type

from rayreconcile.runtime.cache.decoding import Decoder
from rayreconcile.runtime.cache.entry import Entry, Key, key_of
from rayreconcile.runtime.cache.store import KEPT_DECODED, PODS_KEPT_DECODED, Listener, Store
from rayreconcile.runtime.controller import Watch
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client, Query
from rayreconcile.runtime.requests import Request
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object

PAGE_SIZE = 500
LIST_SECONDS = 60
# The server ends each watch this soon, so a longer silence shows a connection that died without a word.
WATCH_SECONDS = (30, 45)
SILENCE_MARGIN_SECONDS = 5
FIRST_PAUSE_SECONDS = 0.8
LONGEST_PAUSE_SECONDS = 30
HEALTHY_SECONDS = 120

log = structlog.get_logger("informer")


class Pauses:
    """How long to wait after each failure of a list or watch."""

    def __init__(self) -> None:
        self._pause = FIRST_PAUSE_SECONDS
        self._resumed_at = -math.inf
        self._last_code: int | None = None

    def after(self, error: ApiError, now: float) -> float:
        healthy = now - self._resumed_at > HEALTHY_SECONDS
        self._pause = FIRST_PAUSE_SECONDS if healthy else min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        # A server that is back from an outage says first that our version has expired.
        back = error.code == 410 and self._last_code != 410
        pause = FIRST_PAUSE_SECONDS if back else self._pause
        seconds = error.retry_after or pause * random.uniform(0.75, 1.25)
        self._resumed_at, self._last_code = now + seconds, error.code
        return seconds


class Informer:
    def __init__(
        self,
        client: Client,
        watch: Watch,
        namespace: str | None,
        listener: Listener,
        on_synced: Callable[["Informer"], None],
        *,
        fields: str = "",
    ) -> None:
        self.watch = watch
        self.store = Store(listener, PODS_KEPT_DECODED if watch.model is Pod else KEPT_DECODED)
        self.decoder = Decoder(watch.model)
        self.synced = False
        self.heard_at = time.monotonic()
        """When the server last showed that the store is current."""
        self.refused = False
        """Whether the last answer was that the objects are not, or no longer, ours to see."""
        self.dropped: set[Key] = set()
        """What `keep` has turned away. With these, the absence of any other name is known."""
        self._client = client
        self._on_synced = on_synced
        self._path = watch.model.resource.path(namespace)
        self._selector: Query = {"labelSelector": watch.selector} if watch.selector else {}
        if fields:
            self._selector = {**self._selector, "fieldSelector": fields}
        self._must_list = True
        self._pauses = Pauses()
        self._tried = anyio.Event()
        self._error = ApiError("not listed yet")

    async def ready(self) -> None:
        """Waits for the first list, and raises its failure for as long as none has succeeded."""
        if not self.synced:
            await self._tried.wait()
        if not self.synced:
            raise self._error.with_traceback(None)

    def admits(self, seen: Object) -> bool:
        """Whether the watch covers it. If `keep` turns it away, its name is noted in `dropped`."""
        if not (covered := self.watch.covers(seen)) and self.watch.keep:
            self.dropped.add(key_of(seen))
        return covered

    async def run(self) -> None:
        for_ever = AsyncRetrying(
            retry=retry_if_exception_type(ApiError),
            wait=lambda _: self._pauses.after(self._error, time.monotonic()),
            sleep=anyio.sleep,
        )
        await for_ever(self._follow)

    async def _follow(self) -> None:
        try:
            if self._must_list:
                await self._list()
                self._must_list = False
            while True:
                await self._watch()
        except ApiError as error:
            self._error = error
            self._tried.set()
            self.refused = error.code in (403, 404)
            self._must_list = self._must_list or error.code not in (None, 429)
            # Before the first list, whoever waits for it reports the failure.
            report = log.warning if self.synced and error.code != 410 else log.debug
            report("watch interrupted", path=self._path, error=str(error))
            raise

    async def _list(self) -> None:
        self.store.begin_list()
        listed: list[Entry] = []
        gone = set(self.dropped)
        query: Query = {**self._selector, "limit": PAGE_SIZE}
        while True:
            body = await self._client.send(Request("GET", self._path), query, timeout=LIST_SECONDS)
            items, page = self.decoder.page(body)
            listed += self._packed(items)
            if gone:
                gone.difference_update(key_of(metadata) for metadata, _ in items)
            if not page.continuation:
                break
            query = {**query, "continue": page.continuation}
        self.dropped -= gone
        self.store.replace(listed, int(page.resource_version))
        if not self.synced:
            self.synced = True
            self._on_synced(self)
        self.heard_at = time.monotonic()
        self._tried.set()

    def _packed(self, items: list[tuple[Object, bytes]]) -> Iterable[Entry]:
        """Those that the watch covers. A whole list of decoded objects may not fit in memory."""
        decode, admits = self.decoder.object, self.admits
        # `keep` may read any field, and the values of a Secret must not stay in memory.
        if self.watch.keep or self.watch.model.resource.kind == "Secret":
            return map(Entry.packed, filter(admits, (decode(body) for _, body in items)))
        return (Entry.deferred(metadata, body, decode) for metadata, body in items if admits(metadata))

    async def _watch(self) -> None:
        seconds = random.randint(*WATCH_SECONDS)
        began_at, began_from = time.monotonic(), self.store.version
        query: Query = {
            **self._selector,
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": began_from,
            "timeoutSeconds": seconds,
        }
        stream = self._client.stream(self._path, query, silence=seconds + SILENCE_MARGIN_SECONDS)
        async with aclosing(stream):
            async for lines in stream:
                for line in lines:
                    self._apply(*self.decoder.event(line))
                self.heard_at, self.refused = time.monotonic(), False
        if self.store.version == began_from and time.monotonic() - began_at < 1:
            raise ApiError("the watch ended at once")
        self.heard_at = time.monotonic()  # A server need not send bookmarks.

    def _apply(self, change: str, seen: Object) -> None:
        if change == "BOOKMARK":
            self.store.version = int(seen.metadata.resource_version)
        elif change == "DELETED":
            self.dropped.discard(key_of(seen))
            self.store.watched(seen, gone=True)
        else:
            self.store.watched(seen, gone=not self.admits(seen))
