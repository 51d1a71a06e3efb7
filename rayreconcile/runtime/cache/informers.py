"""All informers of a process, started as they are needed, and the view of them that one pass gets."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextvars import copy_context
from datetime import UTC, datetime
from functools import partial
from typing import cast

from anyio.abc import TaskGroup

from rayreconcile.actions import Failure
from rayreconcile.runtime.cache.decoding import Decoder
from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.store import BY_NAME, BY_OWNER, Key, Unreadable, key_of
from rayreconcile.runtime.controller import Child, Watch
from rayreconcile.runtime.errors import UndecodableError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.subscriptions import Follower, Subscriptions
from rayreconcile_api.meta import Object, Ref


class Cache:
    def __init__(
        self,
        client: Client,
        tasks: TaskGroup,
        subscriptions: Subscriptions,
        *,
        watches: Iterable[Watch] = (),
        namespaces: Sequence[str] = (),
    ) -> None:
        self.client = client
        self.subscriptions = subscriptions
        self.informers: dict[tuple[type[Object], str | None], Informer] = {}
        self._tasks = tasks
        self._context = copy_context()
        self._watches = {watch.model: watch for watch in watches}
        self._namespaces = tuple(namespaces)
        self._listeners: dict[type[Object], list[Callable[[Key], None]]] = {}

    def informer(self, model: type[Object], namespace: str) -> Informer:
        """With a list of namespaces each has its own watch, so that Roles are enough."""
        scope = namespace if self._namespaces else None
        if (model, scope) not in self.informers:
            watch = self._watches.get(model) or Watch(model)
            informer = Informer(self.client, watch, scope, partial(self._changed, model, scope))
            self.informers[model, scope] = informer
            # Not in the context of the pass that first needs it, whose ID would stay in its log lines.
            self._context.run(
                lambda: self._tasks.start_soon(informer.run, name=f"watch {model.resource.plural}")
            )
        return self.informers[model, scope]

    def start(self, model: type[Object]) -> list[Informer]:
        return [self.informer(model, namespace) for namespace in self._namespaces or ("",)]

    def everything(self, model: type[Object]) -> Iterator[Object]:
        return (stored for informer in self.start(model) for stored in informer.store)

    def listen(self, model: type[Object], listener: Callable[[Key], None]) -> None:
        self._listeners.setdefault(model, []).append(listener)

    def stands(self, seen: Object) -> bool:
        """Whether it has not been deleted since it was seen."""
        latest = self.informer(type(seen), seen.namespace).store.get(key_of(seen))
        return latest is not None and (latest.uid, latest.terminating) == (seen.uid, seen.terminating)

    def written(self, target: Ref, reply: bytes) -> Object:
        """Returns the reply, of which at least the metadata is decoded."""
        stored = None
        for informer in self._informers_of(target):
            if informer.keeps(stored := informer.decoder.object(reply)):
                informer.store.written(stored)
        return stored or Object.model_validate_json(reply)

    def deleted(self, target: Ref) -> None:
        for informer in self._informers_of(target):
            informer.store.deleted((target.namespace, target.name), target.uid, datetime.now(UTC))

    def _informers_of(self, target: Ref) -> list[Informer]:
        return [
            informer
            for (model, scope), informer in self.informers.items()
            if model.resource == target.resource and scope in (None, target.namespace)
        ]

    def _changed(
        self, model: type[Object], scope: str | None, old: Object | None, new: Object | None
    ) -> None:
        store = self.informers[model, scope].store
        for stored in filter(None, (old, new)):
            for term in ((stored.namespace, BY_NAME, stored.name), *store.terms(stored)):
                self.subscriptions.announce((model, term))
            for listener in self._listeners.get(model, ()):
                listener(key_of(stored))


class CacheReader:
    """The `Reader` of one pass."""

    def __init__(
        self, cache: Cache, follower: Follower, desired: Object, *, seed: int, failures: tuple[Failure, ...]
    ) -> None:
        self.seed = seed
        self.failures = failures
        self.topics: set[Hashable] = set()
        self._cache = cache
        self._follower = follower
        self._desired = desired

    @property
    def now(self) -> datetime:
        return datetime.now(UTC)

    async def get(self, model: type[Child], name: str) -> Child | None:
        return next(iter(await self._select(model, BY_NAME, name)), None)

    async def fetch(self, model: type[Child], name: str) -> Child | None:
        body = await self._cache.client.read(Ref(model.resource, self._desired.namespace, name))
        return _readable(model, Decoder(model).object(body)) if body else None

    async def owned(self, model: type[Child]) -> tuple[Child, ...]:
        return await self._select(model, BY_OWNER, self._desired.uid)

    async def labelled(self, model: type[Child], label: str, value: str) -> tuple[Child, ...]:
        return await self._select(model, label, value)

    def follow(self, topic: Hashable) -> None:
        self.topics.add(topic)
        self._cache.subscriptions.follow(self._follower, topic)

    async def _select(self, model: type[Child], index: str, value: str) -> tuple[Child, ...]:
        informer = self._cache.informer(model, self._desired.namespace)
        await informer.ready()
        term = (self._desired.namespace, index, value)
        self.follow((model, term))
        return tuple(_readable(model, stored) for stored in informer.store.select(term))


def _readable(_model: type[Child], stored: Object) -> Child:
    if type(stored) is Unreadable:
        raise UndecodableError(stored.error)
    return cast(Child, stored)
