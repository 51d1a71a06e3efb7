"""The cached objects of one watch, with our own writes laid over them."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

import anyio.lowlevel

from rayreconcile.runtime.cache.entry import Entry, Summary
from rayreconcile.runtime.cache.entry import Key as Key
from rayreconcile.runtime.cache.entry import key_of as key_of
from rayreconcile_api.meta import Object

KEPT_DECODED = 1024
"""So many of a store's objects, those used last, are not packed."""
PODS_KEPT_DECODED = 4 * KEPT_DECODED
"""A cluster has several pods, and the model keeps little of each."""
LARGE_READ = 64
LARGE_READ_SECONDS = 60
MOST_ROOM = 10_000
"""For the objects of recent large reads together, unless one alone has more."""
_SUMMARIZED_AT_ONCE = 10

Term = tuple[str, str, str]
"""Namespace, index and value. The namespace "" stands for all. An index is a label, or one of those below."""
BY_NAME = ":name"
BY_OWNER = ":owner"
BY_ATTRIBUTE = "."
"""The name of an attribute of the model follows it."""
EVERYTHING = ":all"
"""Its only value is empty."""

Listener = Callable[[Entry | None, Entry | None], None]
"""Hears the old and the new object, when a change could matter."""


class Unreadable(Object):
    """Holds the place of an object that does not fit its model, so that it does not look deleted."""

    error: str


class Store:
    """Never replaces an object by an older version, whether that comes from the watch or from a reply."""

    def __init__(self, listener: Listener, kept_decoded: int = KEPT_DECODED) -> None:
        self.version = 0
        """How far the watch has come."""
        self._listener = listener
        self._kept_decoded = kept_decoded
        self._entries: dict[Key, Entry] = {}
        self._decoded: OrderedDict[Key, Entry] = OrderedDict()
        """The least recently used comes first."""
        self._large_reads: dict[Term, tuple[int, float]] = {}
        """The size and the time of each recent one."""
        self._room = 0
        self._summaries: set[Summary[Any]] = set()
        """Those asked for so far. They are taken of each change on its arrival, while it is still decoded."""
        self._indexes: list[tuple[bool, str]] = []
        """Those asked for so far, each with whether it keeps namespaces apart."""
        self._indexed: dict[Term, dict[Key, Entry]] = {}
        self._written_during_list: set[Key] | None = None

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def get(self, key: Key) -> Object | None:
        return self._use(entry) if (entry := self._entries.get(key)) else None

    def select(self, term: Term) -> tuple[Object, ...]:
        return tuple(map(self._use, self._make_room(term)))

    def find(self, term: Term) -> Sequence[Entry]:
        namespace, index, value = term
        if index == BY_NAME:
            return (found,) if (found := self._entries.get((namespace, value))) else ()
        if (bool(namespace), index) not in self._indexes:
            self._indexes.append((bool(namespace), index))
            for entry in self:
                self._index(entry)
        return tuple(self._indexed.get(term, {}).values())

    def unpack(self, term: Term) -> Iterator[Object | None]:
        """Unpacks what the term selects, one object at each step. The store may change between the steps."""
        return (self.get(each.key) for each in self._make_room(term) if not each.decoded)

    async def summarize(self, summary: Summary[Any]) -> None:
        """Takes a summary of every object, in steps: the first time, that unpacks them all."""
        if summary not in self._summaries:
            for count, entry in enumerate(list(self), 1):
                entry.summary(summary)
                if count % _SUMMARIZED_AT_ONCE == 0:
                    await anyio.lowlevel.checkpoint()
            self._summaries.add(summary)

    def terms(self, entry: Entry) -> Iterator[Term]:
        """The indexed terms that select this object."""
        for by_namespace, index in self._indexes:
            if index == BY_OWNER:
                value = entry.owner
            elif index.startswith(BY_ATTRIBUTE):
                value = entry.summary(attribute_summary(index.removeprefix(BY_ATTRIBUTE)))
            else:
                value = "" if index == EVERYTHING else entry.labels.get(index)
            if value is not None:
                yield entry.key[0] if by_namespace else "", index, value

    def watched(self, seen: Object, *, gone: bool = False) -> None:
        entry = self._entry(seen)
        held = self._entries.get(entry.key)
        if gone and held and held.version <= entry.version:
            self._change(entry.key, None)
        elif not gone and (held is None or held.version < entry.version):
            self._change(entry.key, entry)
        self.version = entry.version

    def written(self, reply: Object) -> None:
        """Shows the reply to a write before the watch does."""
        entry = self._entry(reply)
        held = self._entries.get(entry.key)
        # Once the watch has passed this version, an absent object is one that was deleted since.
        if entry.version > self.version and (held is None or held.version < entry.version):
            self._change(entry.key, entry)
            if self._written_during_list is not None:
                self._written_during_list.add(entry.key)

    def deleted(self, key: Key, uid: str, now: datetime) -> None:
        """Shows an object as terminating until the watch says that it is gone."""
        held = self.get(key)
        if held and held.uid == uid and not held.terminating:
            self._change(key, self._entry(_terminating(held, now)))

    def begin_list(self) -> None:
        self._written_during_list = set()

    def replace(self, listed: Iterable[Entry], version: int) -> None:
        """Swaps in a whole list, and reports what changed while nobody was watching."""
        fresh = {each.key: each for each in listed}
        for key in self._written_during_list or ():
            if (held := self._entries.get(key)) and held.version > version:
                fresh[key] = held
        self._written_during_list = None
        self.version = version
        for key in self._entries.keys() - fresh.keys():
            self._change(key, None)
        for key, each in fresh.items():
            if (held := self._entries.get(key)) is None or held.version != each.version:
                self._change(key, each)

    def _entry(self, seen: Object) -> Entry:
        entry = Entry(seen)
        for summary in self._summaries:
            with suppress(Exception):  # Whoever asks for it gets the error, and the watch goes on.
                entry.summary(summary)
        return entry

    def _make_room(self, term: Term) -> Sequence[Entry]:
        """Otherwise each pass over a large cluster would unpack all its pods."""
        entries = self.find(term)
        if len(entries) >= LARGE_READ or self._large_reads:
            now = time.monotonic()
            self._large_reads = {
                each: (size, read_at)
                for each, (size, read_at) in (self._large_reads | {term: (len(entries), now)}).items()
                if size >= LARGE_READ and now - read_at < LARGE_READ_SECONDS
            }
            sizes = [size for size, _ in self._large_reads.values()]
            self._room = max([min(sum(sizes), MOST_ROOM), *sizes])
        return entries

    def _use(self, entry: Entry) -> Object:
        stored = entry.unpack()
        self._decoded[entry.key] = entry
        self._decoded.move_to_end(entry.key)
        # Two at most, so that room which is no longer needed goes in steps.
        for _ in range(min(len(self._decoded) - self._kept_decoded - self._room, 2)):
            self._decoded.popitem(last=False)[1].pack()
        return stored

    def _change(self, key: Key, new: Entry | None) -> None:
        old, alike = self._entries.pop(key, None), False
        if old:
            self._unindex(old)
            self._decoded.pop(key, None)
        if old and new:
            before, after = old.read(), new.read()
            # Deletion is never undone, so this version comes from before our delete.
            if before.uid == after.uid and before.metadata.deletion_timestamp and not after.terminating:
                new = self._entry(after := _terminating(after, before.metadata.deletion_timestamp))
            alike = _alike(before, after)
        if new:
            self._entries[key] = new
            self._index(new)
            if new.decoded:
                self._use(new)
        if not alike:
            self._listener(old, new)

    def _index(self, entry: Entry) -> None:
        for term in self.terms(entry):
            self._indexed.setdefault(term, {})[entry.key] = entry

    def _unindex(self, entry: Entry) -> None:
        for term in self.terms(entry):
            del self._indexed[term][entry.key]
            if not self._indexed[term]:
                del self._indexed[term]


@cache
def attribute_summary(name: str) -> Summary[Any]:
    return lambda stored: getattr(stored, name, None)


def _terminating(stored: Object, since: datetime) -> Object:
    metadata = stored.metadata.model_copy(update={"deletion_timestamp": since})
    return stored.model_copy(update={"metadata": metadata})


def _alike(old: Object, new: Object) -> bool:
    """Whether two versions differ only in fields that the projection leaves out."""
    unversioned = {"resource_version": ""}
    if vars(old.metadata) | unversioned != vars(new.metadata) | unversioned:
        return False
    return vars(old) | {"metadata": None} == vars(new) | {"metadata": None}
