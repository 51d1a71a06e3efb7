"""Starts the caches and the controllers, and stops them in order."""

import math
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

import anyio
import structlog
from tenacity import AsyncRetrying, retry_if_exception, wait_fixed

from rayreconcile.actions import Effect
from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.computing import Computations
from rayreconcile.runtime.controller import AnyController, Handler, Watch
from rayreconcile.runtime.errors import ApiError, FatalError, is_transient
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile.runtime.execute.executor import Executor
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.loop import ControlLoop
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile_api.base import Resource

SYNC_SECONDS = 120
DRAIN_SECONDS = 25
EVENT_FLUSH_SECONDS = 1

Observer = Callable[[Cache, EventRecorder], Coroutine[Any, Any, None]]
"""Runs for as long as the controllers do, and changes nothing but for events."""

log = structlog.get_logger("setup")


class Manager:
    def __init__(
        self,
        client: Client,
        controllers: Sequence[AnyController],
        *,
        subscriptions: Subscriptions | None = None,
        handlers: Mapping[type[Effect], Handler] | None = None,
        namespaces: Sequence[str] = (),
        concurrency: int = 16,
        resync: Mapping[Resource, float] | None = None,
        observers: Sequence[Observer] = (),
    ) -> None:
        self._client = client
        self._controllers = controllers
        self._subscriptions = subscriptions or Subscriptions()
        self._handlers = handlers or {}
        self._namespaces = namespaces
        self._concurrency = concurrency
        self._resync = resync or {}
        self._observers = observers
        self._cache: Cache | None = None

    def informers(self) -> list[Informer]:
        """Those started so far."""
        return list(self._cache.informers.values()) if self._cache else []

    async def run(self, stop: anyio.Event) -> None:
        """Works until `stop` is set, then lets the running passes end."""
        watches = [watch for each in self._controllers for watch in (Watch(each.model), *each.watches)]
        async with anyio.create_task_group() as informers:
            cache = self._cache = Cache(
                self._client, informers, self._subscriptions, namespaces=self._namespaces
            )
            needed = [each for watch in watches if not watch.optional for each in cache.start(watch)]
            # An unsynced cache looks like an object without children.
            if await _synced(needed, stop):
                await self._control(cache, stop)
            informers.cancel_scope.cancel()

    async def _control(self, cache: Cache, stop: anyio.Event) -> None:
        events, computations = EventRecorder(self._client), Computations()
        loops = [
            ControlLoop(
                each,
                cache,
                Executor(each.name, cache, events, {**self._handlers, **each.handlers}),
                computations,
                concurrency=self._concurrency,
                resync=self._resync.get(each.model.resource, math.inf),
            )
            for each in self._controllers
        ]
        async with anyio.create_task_group() as background:
            background.start_soon(events.run, name="events")
            async with anyio.create_task_group() as working, anyio.create_task_group() as observing:
                for observer in self._observers:
                    observing.start_soon(observer, cache, events)
                for loop in loops:
                    working.start_soon(loop.run, name=loop.controller.name)
                log.info("controllers started", controllers=[each.name for each in self._controllers])
                await stop.wait()
                observing.cancel_scope.cancel()
                for loop in loops:
                    loop.stop()
                working.cancel_scope.deadline = anyio.current_time() + DRAIN_SECONDS
            events.close()
            background.cancel_scope.deadline = anyio.current_time() + EVENT_FLUSH_SECONDS


async def _synced(informers: Sequence[Informer], stop: anyio.Event) -> bool:
    async def await_list(informer: Informer) -> None:
        while not informer.synced and not stop.is_set():
            with anyio.move_on_after(0.1):
                await informer.ready()

    deadline = anyio.current_time() + SYNC_SECONDS
    # A server that has just started answers 429 until its caches are filled.
    retrying = AsyncRetrying(
        retry=retry_if_exception(is_transient),
        stop=lambda _: anyio.current_time() > deadline,
        wait=wait_fixed(0.1),
        sleep=anyio.sleep,
        reraise=True,
    )
    for informer in informers:
        try:
            await retrying(await_list, informer)
        except ApiError as error:
            raise cannot_start(error, informer.watch.model.resource) from error
    return not stop.is_set()


def cannot_start(error: ApiError, resource: Resource | None = None) -> FatalError:
    match error.code:
        case 401:
            cure = "the API server rejects our credentials: renew them, or name others with --kubeconfig"
        case 403:
            cure = "grant the permission, or keep to permitted namespaces with --watch-namespace"
        case 404 if resource:
            cure = f"install the CRD of {resource.kind} ({resource.api_version})"
        case _:
            cure = "check that the API server is running and reachable, or name another with --kubeconfig"
    return FatalError(f"{error}; {cure}")
