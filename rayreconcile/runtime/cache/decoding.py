"""Turns the server's bytes into models in one step, and looks closer only where that fails."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any, cast
from weakref import WeakValueDictionary

from pydantic import Field, ValidationError

from rayreconcile.runtime.cache.store import Unreadable
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile_api.base import Json, Projection, Resource
from rayreconcile_api.meta import Object, ObjectMeta

_CHANGE = re.compile(rb'{"type":"(ADDED|MODIFIED|DELETED)","object":')
"""How the API server begins an event. Any other spelling is read too, but more slowly."""
_ITEMS = re.compile(rb'"items":\[({"metadata":{"name":|{"apiVersion":"[^"]+","kind":"[^"]+",)')
"""How it begins the items of a list, and each of them: those of a built-in kind, or of a custom one."""


class ListMeta(Projection):
    resource_version: str
    continuation: str = Field("", alias="continue")


class _Page(Projection):
    metadata: ListMeta
    items: list[Json] | None = None


class Decoder:
    """It expects any exception, since pydantic passes on most of those that a user's validator raises."""

    def __init__(self, model: type[Object]) -> None:
        self._model = model
        self._in_use: WeakValueDictionary[bytes, Object] = WeakValueDictionary()
        """By the digest of their JSON. What we write arrives twice: as the reply, and from the watch."""

    def object(self, body: bytes) -> Object:
        digest = sha256(body.rstrip()).digest()
        if (decoded := self._in_use.get(digest)) is None:
            try:
                decoded = self._model.model_validate_json(body)
            except Exception:
                decoded = self._salvage(_parse(body))
            self._in_use[digest] = decoded
        return decoded

    def page(self, body: bytes) -> tuple[list[tuple[Object, bytes]], ListMeta]:
        """The metadata and the JSON of each item. Decoding the rest would take five times as long."""
        model = _metadata_only(self._model.resource)

        def with_metadata(items: Iterable[bytes]) -> list[tuple[Object, bytes]]:
            return [(model.model_validate_json(each), each) for each in items]

        # If every piece is whole JSON, the cuts were made between the items.
        with suppress(ValidationError):
            if found := _ITEMS.search(body):
                opening, start, end = found[1], found.start(1), body.rfind(b"]")
                pieces = body[start + len(opening) : end].split(b"," + opening)
                rest = _Page.model_validate_json(body[:start] + body[end:])
                return with_metadata(opening + each for each in pieces), rest.metadata
        page = _Page.model_validate(_parse(body))
        return with_metadata(json.dumps(each).encode() for each in page.items or ()), page.metadata

    def event(self, line: bytes) -> tuple[str, Object]:
        """Raises the failure that an ERROR event carries."""
        if (change := _CHANGE.match(line)) and line.endswith(b"}"):
            with suppress(ApiError):  # Some other field may follow the object.
                return change[1].decode(), self.object(line[change.end() : -1])
        raw = _parse(line)
        if raw["type"] == "ERROR":
            raise ApiError.from_status(raw["object"])
        return raw["type"], self.object(json.dumps(raw["object"]).encode())

    def _salvage(self, raw: Json) -> Object:
        try:
            return self._model.model_validate(raw)
        except Exception as error:
            if usable := self._model.salvage(raw):
                return usable
            metadata = ObjectMeta.model_validate({"namespace": ""} | raw["metadata"])
            fault = UndecodableError.describing(self._model.resource.kind, metadata.name, error)
            return Unreadable(metadata=metadata, error=str(fault))


@cache
def _metadata_only(resource: Resource) -> type[Object]:
    return cast(type[Object], type(resource.kind, (Object,), {"resource": resource}))


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError as error:
        raise ApiError(f"the server's reply is not JSON: {error}") from error
