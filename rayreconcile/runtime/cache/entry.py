"""How a cache holds one version of an object: decoded while it is in use, and packed while it is at rest."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from rayreconcile_api.meta import Object

LARGEST_DEFERRED = 16 * 1024
"""In compressed bytes. Of a larger object, the model may keep much less than that."""

Key = tuple[str, str]
"""Namespace and name."""
Value = TypeVar("Value")
Summary = Callable[[Any], Value]
"""A pure function of an object, with a small result. It must be the same function at each use."""


def key_of(stored: Object) -> Key:
    return stored.metadata.namespace, stored.metadata.name


class Entry:
    """What indexes and summaries need stays at hand, so that looking through a cache unpacks nothing."""

    __slots__ = ("_load", "_object", "_packed", "_summaries", "key", "labels", "owner", "version")

    def __init__(self, stored: Object) -> None:
        self.key = key_of(stored)
        # Versions of one kind are ordered as numbers, which client-go's mutation cache also relies on.
        self.version = int(stored.metadata.resource_version)
        self.labels = stored.labels
        self.owner = owner.uid if (owner := stored.controller) else None
        self._object: Object | None = stored
        self._packed = b""
        self._load: Callable[[bytes], Object] = pickle.loads
        self._summaries: tuple[tuple[Summary[Any], Any], ...] = ()

    @classmethod
    def packed(cls, stored: Object) -> "Entry":
        entry = cls(stored)
        entry.pack()
        return entry

    @classmethod
    def deferred(cls, metadata: Object, body: bytes, decode: Callable[[bytes], Object]) -> "Entry":
        """Packed from the server's JSON, which is decoded only when the object is first read."""
        if len(packed := zlib.compress(body, 1)) > LARGEST_DEFERRED:
            return cls.packed(decode(body))
        entry = cls(metadata)
        entry._object, entry._packed, entry._load = None, packed, decode
        return entry

    @property
    def decoded(self) -> bool:
        return self._object is not None

    def read(self) -> Object:
        """Leaves it packed, if it is."""
        if self._object is None:
            return self._load(zlib.decompress(self._packed))
        return self._object

    def unpack(self) -> Object:
        self._object = self.read()
        return self._object

    def pack(self) -> None:
        """A pickle of the model comes back equal, which its JSON need not."""
        # A user's model may not allow it, as one defined in a function does not. It then stays decoded.
        with suppress(Exception):
            self._packed = self._packed or zlib.compress(pickle.dumps(self._object), 1)
            self._object = None

    def summary(self, summarize: Summary[Value]) -> Value:
        for known, value in self._summaries:
            if known is summarize:
                return cast(Value, value)
        value = summarize(self.read())
        self._summaries += ((summarize, value),)
        return value
