"""Turns the server's bytes into models in one step, and looks closer only where that fails."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import Field

from rayreconcile.runtime.cache.store import Unreadable
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile_api.base import Json, Projection
from rayreconcile_api.meta import Object, ObjectMeta

Item = TypeVar("Item")
_CHANGE = re.compile(rb'{"type":"(ADDED|MODIFIED|DELETED)","object":')
"""How the API server begins an event. Any other spelling is read too, but more slowly."""


class ListMeta(Projection):
    resource_version: str
    continuation: str = Field("", alias="continue")


class Page(Projection, Generic[Item]):
    metadata: ListMeta
    items: list[Item] | None = None


class Decoder:
    """It expects any exception, since pydantic passes on most of those that a user's validator raises."""

    def __init__(self, model: type[Object]) -> None:
        model.model_rebuild(raise_errors=False)  # Built first, its validator also serves the pages.
        self._model = model
        self._page: type[Page[Object]] = Page[model]  # type: ignore[valid-type]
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

    def page(self, body: bytes) -> tuple[list[Object], ListMeta]:
        try:
            page = self._page.model_validate_json(body)
            return page.items or [], page.metadata
        except Exception:
            raw = _parse(body)
            return [self._salvage(item) for item in raw["items"]], ListMeta.model_validate(raw["metadata"])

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


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError as error:
        raise ApiError(f"the server's reply is not JSON: {error}") from error
