"""The offline API server behind its HTTP paths, with the log of changes that watches read."""

import asyncio
import json
import re
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import unquote

from rayreconcile.simulator.server import Server
from rayreconcile_api.base import timestamp
from rayreconcile_api.meta import Object, Ref

_PATH = re.compile(
    r"/apis?/(?P<version>(?:[^/]+/)?v1\w*)(?:/namespaces/(?P<namespace>[^/]+))?"
    r"/(?P<plural>\w+)(?:/(?P<name>[^/]+))?(?P<status>/status)?"
)


@dataclass(frozen=True)
class Change:
    manifest: dict
    gone: bool

    def line(self):
        return json.dumps({"type": "DELETED" if self.gone else "MODIFIED", "object": self.manifest}).encode()


@cache
def _resources():
    models = [Object]
    for model in models:
        models += model.__subclasses__()
    resources = (model.resource for model in models if hasattr(model, "resource"))
    return {(each.api_version, each.plural): each for each in resources}


def target_of(path) -> Ref:
    parts = _PATH.fullmatch(path)
    resource = _resources()[parts["version"], parts["plural"]]
    return Ref(resource, parts["namespace"], parts["name"] and unquote(parts["name"]))


def selects(query, manifest):
    """Knows the selectors `key`, `key=value` and `key in (one, two)`."""
    key, *values = re.split(r"=| in \(|, ", query.get("labelSelector", "").removesuffix(")"))
    labels = manifest["metadata"].get("labels", {})
    return not key or (key in labels and (not values or labels[key] in values))


class WatchedServer(Server):
    def __init__(self, clock):
        super().__init__(clock)
        self.log: list[Change] = []
        """The change at index N made version N + 1."""
        self.last_versions = {}
        """By UID, also of objects that are gone."""
        self._news: dict[str | None, asyncio.Event] = {}

    def now(self):
        return self._clock()

    def timestamp(self):
        return timestamp(self._clock())

    def news(self, kind=None) -> asyncio.Event:
        """Set by the next change to that kind, or to any."""
        return self._news.setdefault(kind, asyncio.Event())

    def announce(self, kind):
        for topic in (kind, None):
            if event := self._news.pop(topic, None):
                event.set()

    def serve(self, request, query):
        target = target_of(request.path)
        if request.method != "GET":
            return self.answer(target, replace(request, body=json.loads(json.dumps(request.body))))
        if target.name:
            return self.read(target)
        found = self.objects.manifests(target.resource, target.namespace)
        items = [each for each in found if selects(query, each)]
        return {"metadata": {"resourceVersion": str(self.version)}, "items": items}

    def _store(self, new):
        stored = super()._store(new)
        self.log.append(Change(stored, gone=self.objects.find(stored) is None))
        self.last_versions[stored["metadata"]["uid"]] = stored
        self.announce(stored["kind"])
        return stored
