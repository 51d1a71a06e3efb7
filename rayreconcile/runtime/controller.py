"""A controller is a description: a kind, how to observe an object of it, and a pure function."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Protocol, TypeVar

from rayreconcile.actions import Action, Failure
from rayreconcile_api.meta import Object

Desired = TypeVar("Desired", bound=Object)
Observed = TypeVar("Observed")
Child = TypeVar("Child", bound=Object)


class Reader(Protocol):
    """The world as one pass sees it, within the reconciled object's namespace.

    What a pass reads from a cache is what wakes the object next, so no mapping from children to owners
    is needed. A kind is watched from its first cached read.
    """

    @property
    def now(self) -> datetime: ...

    @property
    def seed(self) -> int:
        """New in each pass, unless a create of the last one may or may not have happened."""

    @property
    def failures(self) -> tuple[Failure, ...]: ...

    async def get(self, model: type[Child], name: str) -> Child | None:
        """From the cache."""

    async def fetch(self, model: type[Child], name: str) -> Child | None:
        """From the server, for what is not worth watching or must be certain."""

    async def owned(self, model: type[Child]) -> tuple[Child, ...]:
        """The cached objects whose controller is the reconciled object."""

    async def labelled(self, model: type[Child], label: str, value: str) -> tuple[Child, ...]:
        """The cached objects with this label, whoever owns them."""

    def follow(self, topic: Hashable) -> None:
        """Wakes the object when a source outside Kubernetes announces this topic."""


async def find(reader: Reader, model: type[Child], name: str) -> Child | None:
    """From the cache, else from the server: absence from a filtered cache proves nothing."""
    return await reader.get(model, name) or await reader.fetch(model, name)


@dataclass(frozen=True)
class Watch:
    """Which objects of a kind are worth caching."""

    model: type[Object]
    selector: str = ""
    keep: Callable[[Object], bool] | None = None
    """Drops objects on arrival, where no label selects them."""
    optional: bool = False
    """Wait for the first read, since most installations never need the kind."""


@dataclass(frozen=True)
class Controller(Generic[Desired, Observed]):
    name: str
    """Reports the events, as in `raycluster-controller`."""
    model: type[Desired]
    observe: Callable[[Desired, Reader], Awaitable[Observed]]
    reconcile: Callable[[Desired, Observed], list[Action]]
    watches: Sequence[Watch] = ()


AnyController = Controller[Any, Any]
