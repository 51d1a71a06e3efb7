"""Reads a live cluster. Every request of `plan` is made here, and each is a GET."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager

from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile.runtime.requests import Request
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.kubernetes import Secret
from rayreconcile_api.meta import Ref

_PAGE = 500


class Source:
    def __init__(self, client: Client, runner: asyncio.Runner) -> None:
        self.client = client
        self.run = runner.run

    def default_namespace(self) -> str:
        return self.run(self.client.credentials.current()).namespace or "default"

    def get(self, resource: Resource, namespace: str, name: str) -> Json | None:
        body = self.run(self.client.read(Ref(resource, namespace, name)))
        return _kept(resource, json.loads(body)) if body else None

    def list(self, resource: Resource, namespace: str | None, selector: str = "") -> list[Json]:
        """Empty if the kind is not served."""
        request, query = Request("GET", resource.path(namespace)), {"labelSelector": selector, "continue": ""}
        found: list[Json] = []
        while True:
            try:
                page = json.loads(self.run(self.client.send(request, query | {"limit": str(_PAGE)})))
            except ApiError as error:
                if error.code == 404:
                    return []
                raise
            found += (_kept(resource, each) for each in page["items"] or ())
            query["continue"] = page["metadata"].get("continue", "")
            if not query["continue"]:
                return found


@contextmanager
def connected(kubeconfig: str) -> Iterator[Source]:
    async def new_client() -> Client:
        return Client(Credentials(locate(kubeconfig)))

    with asyncio.Runner() as runner:
        client = runner.run(new_client())
        try:
            yield Source(client, runner)
        finally:
            runner.run(client.aclose())


def _kept(resource: Resource, stored: Json) -> Json:
    stored["metadata"].pop("managedFields", None)
    if resource == Secret.resource:  # The operator asks only which keys have a value.
        stored["data"] = {key: value and "present" for key, value in stored.get("data", {}).items()}
        stored["metadata"].pop("annotations", None)
    return {"apiVersion": resource.api_version, "kind": resource.kind} | stored
