"""The cached objects of one watch, with our own writes laid over them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime

from rayreconcile_api.meta import Object

Key = tuple[str, str]
"""Namespace and name."""
Term = tuple[str, str, str]
"""Namespace, index and value. The namespace "" stands for all. An index is a label, or one of those below."""
BY_NAME = ":name"
BY_OWNER = ":owner"
BY_ATTRIBUTE = "."
"""The name of an attribute of the model follows it."""
EVERYTHING = ":all"
"""Its only value is empty."""

Listener = Callable[[Object | None, Object | None], None]
"""Hears the old and the new object, when a change could matter."""


class Unreadable(Object):
    """Holds the place of an object that does not fit its model, so that it does not look deleted."""

    error: str


def key_of(stored: Object) -> Key:
    return stored.metadata.namespace, stored.metadata.name


def version_of(stored: Object) -> int:
    # Versions of one kind are ordered as numbers, which client-go's mutation cache also relies on.
    return int(stored.metadata.resource_version)


class Store:
    """Never replaces an object by an older version, whether that comes from the watch or from a reply."""

    def __init__(self, listener: Listener) -> None:
        self.version = 0
        """How far the watch has come."""
        self._listener = listener
        self._objects: dict[Key, Object] = {}
        self._indexes: list[tuple[bool, str]] = []
        """Those asked for so far, each with whether it keeps namespaces apart."""
        self._indexed: dict[Term, dict[Hashable, Object]] = {}
        self._written_during_list: set[Key] | None = None

    def __iter__(self) -> Iterator[Object]:
        return iter(self._objects.values())

    def get(self, key: Key) -> Object | None:
        return self._objects.get(key)

    def select(self, term: Term) -> tuple[Object, ...]:
        namespace, index, value = term
        if index == BY_NAME:
            return (found,) if (found := self._objects.get((namespace, value))) else ()
        if (bool(namespace), index) not in self._indexes:
            self._indexes.append((bool(namespace), index))
            for stored in self:
                self._index(stored)
        return tuple(self._indexed.get(term, {}).values())

    def terms(self, stored: Object) -> Iterator[Term]:
        """The indexed terms that select this object."""
        for by_namespace, index in self._indexes:
            if index == BY_OWNER:
                value = owner.uid if (owner := stored.controller) else None
            elif index.startswith(BY_ATTRIBUTE):
                value = getattr(stored, index.removeprefix(BY_ATTRIBUTE), None)
            else:
                value = "" if index == EVERYTHING else stored.labels.get(index)
            if value is not None:
                yield stored.namespace if by_namespace else "", index, value

    def watched(self, seen: Object, *, gone: bool = False) -> None:
        key, version = key_of(seen), version_of(seen)
        held = self._objects.get(key)
        if gone and held and version_of(held) <= version:
            self._change(key, None)
        elif not gone and (held is None or version_of(held) < version):
            self._change(key, seen)
        self.version = version

    def written(self, reply: Object) -> None:
        """Shows the reply to a write before the watch does."""
        key, version = key_of(reply), version_of(reply)
        held = self._objects.get(key)
        # Once the watch has passed this version, an absent object is one that was deleted since.
        if version > self.version and (held is None or version_of(held) < version):
            self._change(key, reply)
            if self._written_during_list is not None:
                self._written_during_list.add(key)

    def deleted(self, key: Key, uid: str, now: datetime) -> None:
        """Shows an object as terminating until the watch says that it is gone."""
        held = self._objects.get(key)
        if held and held.uid == uid and not held.terminating:
            self._change(key, _terminating(held, now))

    def begin_list(self) -> None:
        self._written_during_list = set()

    def replace(self, listed: Iterable[Object], version: int) -> None:
        """Swaps in a whole list, and reports what changed while nobody was watching."""
        fresh = {key_of(each): each for each in listed}
        for key in self._written_during_list or ():
            if (held := self._objects.get(key)) and version_of(held) > version:
                fresh[key] = held
        self._written_during_list = None
        self.version = version
        for key in self._objects.keys() - fresh.keys():
            self._change(key, None)
        for key, each in fresh.items():
            self._change(key, each)

    def _change(self, key: Key, new: Object | None) -> None:
        old = self._objects.pop(key, None)
        if old:
            self._unindex(old)
        if new:
            # Deletion is never undone, so this version comes from before our delete.
            if old and old.uid == new.uid and old.metadata.deletion_timestamp and not new.terminating:
                new = _terminating(new, old.metadata.deletion_timestamp)
            self._objects[key] = new
            self._index(new)
        if not (old and new and _alike(old, new)):
            self._listener(old, new)

    def _index(self, stored: Object) -> None:
        for term in self.terms(stored):
            self._indexed.setdefault(term, {})[_entry(term, stored)] = stored

    def _unindex(self, stored: Object) -> None:
        for term in self.terms(stored):
            del self._indexed[term][_entry(term, stored)]
            if not self._indexed[term]:
                del self._indexed[term]


def _entry(term: Term, stored: Object) -> Hashable:
    return stored.name if term[0] else key_of(stored)


def _terminating(stored: Object, since: datetime) -> Object:
    metadata = stored.metadata.model_copy(update={"deletion_timestamp": since})
    return stored.model_copy(update={"metadata": metadata})


def _alike(old: Object, new: Object) -> bool:
    """Whether two versions differ only in fields that the projection leaves out."""
    unversioned = {"resource_version": ""}
    if vars(old.metadata) | unversioned != vars(new.metadata) | unversioned:
        return False
    return vars(old) | {"metadata": None} == vars(new) | {"metadata": None}
