"""Turns the server's bytes into models in one step, and looks closer only where that fails."""

import json
from typing import Any, Generic, TypeVar

from pydantic import Field

from rayreconcile.runtime.cache.store import Unreadable
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile_api.base import Json, Projection
from rayreconcile_api.meta import Object, ObjectMeta

Item = TypeVar("Item")


class ListMeta(Projection):
    resource_version: str
    continuation: str = Field("", alias="continue")


class Page(Projection, Generic[Item]):
    metadata: ListMeta
    items: list[Item] | None = None


class Event(Projection, Generic[Item]):
    type: str
    object: Item


class Decoder:
    """It expects any exception, since pydantic passes on most of those that a user's validator raises."""

    def __init__(self, model: type[Object]) -> None:
        self._model = model
        self._page: type[Page[Object]] = Page[model]  # type: ignore[valid-type]
        self._event: type[Event[Object]] = Event[model]  # type: ignore[valid-type]

    def object(self, body: bytes) -> Object:
        try:
            return self._model.model_validate_json(body)
        except Exception:
            return self._salvage(_parse(body))

    def page(self, body: bytes) -> tuple[list[Object], ListMeta]:
        try:
            page = self._page.model_validate_json(body)
            return page.items or [], page.metadata
        except Exception:
            raw = _parse(body)
            return [self._salvage(item) for item in raw["items"]], ListMeta.model_validate(raw["metadata"])

    def event(self, line: bytes) -> tuple[str, Object]:
        """Raises the failure that an ERROR event carries."""
        try:
            event = self._event.model_validate_json(line)
            if event.type != "ERROR":
                return event.type, event.object
        except Exception:
            pass
        raw = _parse(line)
        if raw["type"] == "ERROR":
            raise ApiError.from_status(raw["object"])
        return raw["type"], self._salvage(raw["object"])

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
