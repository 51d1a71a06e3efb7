"""All informers and pollers of a process, started as they are needed."""

from collections.abc import Callable, Coroutine, Sequence
from contextvars import copy_context
from datetime import UTC, datetime
from functools import partial
from typing import Any

from anyio.abc import TaskGroup

from rayreconcile.runtime.cache.entry import Entry
from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.pollers import Answers
from rayreconcile.runtime.cache.store import BY_NAME, Key, key_of
from rayreconcile.runtime.controller import Polled, Watch
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.rules.polls import Question
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile_api.meta import Object, Ref


class Cache:
    def __init__(
        self,
        client: Client,
        tasks: TaskGroup,
        subscriptions: Subscriptions,
        *,
        namespaces: Sequence[str] = (),
    ) -> None:
        self.client = client
        self.subscriptions = subscriptions
        self.informers: dict[tuple[Watch, str | None], Informer] = {}
        self._tasks = tasks
        self._context = copy_context()
        self.answers = Answers(subscriptions)
        self._namespaces = tuple(namespaces)
        self._listeners: dict[Watch, list[Callable[[Key], None]]] = {}

    def informer(self, watch: Watch, namespace: str) -> Informer:
        """With a list of namespaces each has its own watch, so that Roles are enough."""
        scope = namespace if self._namespaces and watch.model.resource.namespaced else None
        if (informer := self.informers.get((watch, scope))) is None:
            changed = partial(self._changed, watch, scope)
            informer = Informer(self.client, watch, scope, changed, self.subscriptions.announce)
            self.informers[watch, scope] = informer
            self._start(informer.run, f"watch {watch.model.resource.plural}")
        return informer

    def start(self, watch: Watch) -> list[Informer]:
        """The informers that together cover the operator's namespaces."""
        return list(dict.fromkeys(self.informer(watch, namespace) for namespace in self._namespaces or ("",)))

    def answer(self, question: Question) -> Polled[Any]:
        if question not in self.answers.latest:
            self.answers.latest[question] = Polled()
            self._start(partial(self.answers.keep_asking, question), f"poll {question[1]}")
        return self.answers.latest[question]

    def stored(self, model: type[Object], key: Key) -> Object | None:
        return self.informer(Watch(model), key[0]).store.get(key)

    def keys(self, model: type[Object]) -> list[Key]:
        """The latest change comes first: what happened while no operator ran is likeliest to need a pass."""
        entries = (entry for informer in self.start(Watch(model)) for entry in informer.store)
        return [each.key for each in sorted(entries, key=lambda each: -each.version)]

    def listen(self, model: type[Object], listener: Callable[[Key], None]) -> None:
        self._listeners.setdefault(Watch(model), []).append(listener)

    def stands(self, seen: Object) -> bool:
        """Whether it has not been deleted since it was seen."""
        latest = self.stored(type(seen), key_of(seen))
        return latest is not None and (latest.uid, latest.terminating) == (seen.uid, seen.terminating)

    def written(self, target: Ref, reply: bytes) -> Object:
        """Returns the reply, of which at least the metadata is decoded."""
        stored = None
        for informer in self._informers_of(target):
            if informer.admits(stored := informer.decoder.object(reply)):
                informer.store.written(stored)
        return stored or Object.model_validate_json(reply)

    def deleted(self, target: Ref) -> None:
        for informer in self._informers_of(target):
            informer.store.deleted((target.namespace, target.name), target.uid, datetime.now(UTC))

    def _informers_of(self, target: Ref) -> list[Informer]:
        return [
            informer
            for (watch, scope), informer in self.informers.items()
            if watch.model.resource == target.resource and scope in (None, target.namespace)
        ]

    def _start(self, task: Callable[[], Coroutine[Any, Any, None]], name: str) -> None:
        # Not in the context of the pass that first needs it, whose ID would stay in its log lines.
        self._context.run(lambda: self._tasks.start_soon(task, name=name))

    def _changed(self, watch: Watch, scope: str | None, old: Entry | None, new: Entry | None) -> None:
        informer = self.informers[watch, scope]
        # A pass may read in any namespace, but only the objects of ours are reconciled.
        listeners = self._listeners.get(watch, ()) if scope in (None, *self._namespaces) else ()
        for entry in filter(None, (old, new)):
            namespace, name = entry.key
            for term in ((namespace, BY_NAME, name), *informer.store.terms(entry)):
                self.subscriptions.announce((informer, term))
            for listener in listeners:
                listener(entry.key)
