"""A controller is a description: a kind, how to observe an object of it, and a pure function."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar, overload

from rayreconcile.actions import Action, Effect, Failure
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object

Desired = TypeVar("Desired", bound=Object)
Observed = TypeVar("Observed")
Child = TypeVar("Child", bound=Object)
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_HALF_A_MINUTE = timedelta(seconds=30)

Handler = Callable[[Any], object]
"""Carries out an effect outside Kubernetes, and raises if that fails. It may be `async`."""


@dataclass(frozen=True, init=False)
class Poller(Generic[Key, Value]):
    """A source outside Kubernetes. `ask` is called for each key that a pass reads, and may be `async`."""

    ask: Callable[[Key], Any]
    every: timedelta
    timeout: timedelta

    @overload
    def __init__(
        self, ask: Callable[[Key], Awaitable[Value]], *, every: timedelta = ..., timeout: timedelta = ...
    ) -> None: ...
    @overload
    def __init__(
        self, ask: Callable[[Key], Value], *, every: timedelta = ..., timeout: timedelta = ...
    ) -> None: ...
    def __init__(
        self,
        ask: Callable[[Key], Any],
        *,
        every: timedelta = _HALF_A_MINUTE,
        timeout: timedelta = _HALF_A_MINUTE,
    ) -> None:
        if min(every, timeout) <= timedelta(0):
            raise ValueError("a poller's `every` and `timeout` must be above zero")
        vars(self).update(ask=ask, every=every, timeout=timeout)  # It is frozen.


@dataclass(frozen=True)
class Polled(Generic[Value]):
    """What is known from a poller."""

    value: Value | None = None
    """The latest answer, which outlasts an error."""
    answered: bool = False
    """False until the first answer, also after each restart."""
    error: str = ""
    """Why the latest call failed. Empty if it did not."""


class Reader(ABC):
    """The world as one pass sees it.

    What a pass reads is what wakes the object next, so no mapping from children to owners is needed. A kind
    is watched from its first read. `namespace` is by default that of the reconciled object.

    Its `now`, `seed` and `failures` are as in `Children`. Watching a kind needs `list` and `watch` on it.
    With `--watch-namespace`, each other namespace that is read gets a cache of its own, until the process
    ends.
    """

    def __init__(self, desired: Object, *, seed: int, failures: tuple[Failure, ...]) -> None:
        self.seed = seed
        """New in each pass, unless a create of the last one may or may not have happened."""
        self.failures = failures
        self._desired = desired

    @property
    @abstractmethod
    def now(self) -> datetime: ...

    async def get(self, model: type[Child], name: str, *, namespace: str | None = None) -> Child | None:
        """One object from the cache, or None."""
        return await self._get(model, self._home(model, name, namespace), name)

    async def fetch(self, model: type[Child], name: str, *, namespace: str | None = None) -> Child | None:
        """One object from the server itself, such as a Secret. Nothing is cached, and it wakes nothing."""
        return await self._fetch(model, self._home(model, name, namespace), name)

    async def owned(self, model: type[Child]) -> tuple[Child, ...]:
        """The cached objects whose controller is the reconciled object."""
        return await self._owned(model, self._scope(model, None))

    async def all(
        self, model: type[Child], labels: Mapping[str, str] | None = None, *, namespace: str | None = None
    ) -> tuple[Child, ...]:
        """The cached objects with these labels, whoever owns them. The namespace "" stands for all."""
        return await self._labelled(model, self._scope(model, namespace), labels or {})

    async def having(self, model: type[Child], attribute: str, value: str) -> tuple[Child, ...]:
        """The cached objects with this value of an attribute. No other wakes the object. It is not public."""
        return tuple(each for each in await self.all(model) if getattr(each, attribute) == value)

    async def summaries(
        self, model: type[Child], summary: Callable[[Child], Value], *, label: tuple[str, str] | None = None
    ) -> dict[tuple[str, str], Value]:
        """A little of each cached object, by namespace and name. It keeps none decoded, and is not public."""
        found = await self.all(model, dict([label]) if label else None, namespace="")
        return {(each.namespace, each.name): summary(each) for each in found}

    async def refusal(self, pod_template: Json) -> str:
        """Why the server would refuse a pod made from it, if there is a server to ask. It is not public."""
        return ""

    def take_as_progress(self, *models: type[Object]) -> None:  # noqa: B027 - Only a cache wakes anything.
        """Changes of what was read of these kinds are gathered, as a routine status is. It is not public."""

    def knows_absent(self, model: type[Object], name: str) -> bool:
        """Whether the server need not be asked for an object that `get` did not find. It is not public."""
        return False

    @abstractmethod
    def poll(self, poller: Poller[Key, Value], key: Key) -> Polled[Value]:
        """The latest answer, at once. The poller is asked outside the passes."""

    @abstractmethod
    def follow(self, topic: Hashable) -> None:
        """Wakes the object when the pollers of Ray announce this topic. It is not public."""

    def _scope(self, model: type[Object], namespace: str | None) -> str:
        if not model.resource.namespaced:
            return ""
        return self._desired.namespace if namespace is None else namespace

    def _home(self, model: type[Object], name: str, namespace: str | None) -> str:
        if not (scope := self._scope(model, namespace)) and model.resource.namespaced:
            raise ValueError(f"name the namespace of the {model.resource.kind} {name}")
        return scope

    @abstractmethod
    async def _get(self, model: type[Child], namespace: str, name: str) -> Child | None: ...

    @abstractmethod
    async def _fetch(self, model: type[Child], namespace: str, name: str) -> Child | None: ...

    @abstractmethod
    async def _owned(self, model: type[Child], namespace: str) -> tuple[Child, ...]: ...

    @abstractmethod
    async def _labelled(
        self, model: type[Child], namespace: str, labels: Mapping[str, str]
    ) -> tuple[Child, ...]: ...


async def find(reader: Reader, model: type[Child], name: str) -> Child | None:
    """Also what the cache leaves out. The server is asked unless the cache knows every name of the kind."""
    cached = await reader.get(model, name)
    return cached if cached or reader.knows_absent(model, name) else await reader.fetch(model, name)


@dataclass(frozen=True)
class Watch:
    """Which objects of a kind a controller caches. Without one, it caches them all."""

    model: type[Object]
    label: str = ""
    values: tuple[str, ...] = ()
    """Those of the label. Without any, it only has to be there."""
    keep: Callable[[Object], bool] | None = None
    """Drops objects on arrival, where no label selects them."""
    optional: bool = field(default=False, compare=False)
    """Wait for the first read, since most installations never need the kind."""

    @property
    def selector(self) -> str:
        return f"{self.label} in ({', '.join(self.values)})" if self.values else self.label

    def covers(self, stored: Object) -> bool:
        value = stored.labels.get(self.label)
        selected = not self.label or (value in self.values if self.values else value is not None)
        return selected and (self.keep is None or self.keep(stored))


@dataclass(frozen=True)
class Controller(Generic[Desired, Observed]):
    name: str
    """Reports the events, as in `raycluster-controller`."""
    model: type[Desired]
    observe: Callable[[Desired, Reader], Awaitable[Observed]]
    reconcile: Callable[[Desired, Observed], list[Action]]
    watches: Sequence[Watch] = ()
    handlers: Mapping[type[Effect], Handler] = field(default_factory=dict, hash=False)


AnyController = Controller[Any, Any]
