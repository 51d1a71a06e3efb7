"""Repeats events about nodes on the RayClusters that have a pod there."""

from dataclasses import dataclass

import anyio
import structlog

from rayreconcile.actions import RecordEvent
from rayreconcile.controllers import watches
from rayreconcile.operator.options import NodeEventFilter
from rayreconcile.reconcile import annotations as keys
from rayreconcile.runtime.cache.entry import Entry
from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.controller import Watch
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile_api.kubernetes import Event, Node, Pod
from rayreconcile_api.meta import Object, Ref
from rayreconcile_api.v1 import RayCluster

REPORTER = "kuberay-node-event-forwarder"
NAMESPACES = ("default", "kube-system")
"""Where Kubernetes keeps the events of objects that have no namespace."""
_REASON_BYTES = 128

log = structlog.get_logger("node-events")


def forwarded(old: Object | None, new: Object | None, wanted: NodeEventFilter) -> RecordEvent | None:
    """What a change of a stored event tells a cluster. None unless a wanted one has occurred anew."""
    if not isinstance(new, Event) or not _matches(new, wanted):
        return None
    if isinstance(old, Event) and old.uid == new.uid and new.occurrences <= old.occurrences:
        return None
    node, reason = new.involved_object, new.reason or "NodeEvent"
    source = new.source.component or new.reporting_component
    return RecordEvent(
        "Warning" if new.type == "Warning" else "Normal",
        (f"{reason}/{source}" if source else reason).encode()[:_REASON_BYTES].decode(errors="ignore"),
        f"Node {node.name} has the event {reason}{source and f' from {source}'}: {new.message}",
        "Forward",
        related=Ref(Node.resource, "", node.name, node.uid),
    )


def _matches(event: Event, wanted: NodeEventFilter) -> bool:
    tests = (
        (wanted.sources, {event.source.component, event.reporting_component}),
        (wanted.reasons, {event.reason}),
        (wanted.types, {event.type}),
    )
    return all(not allowed or not values.isdisjoint(allowed) for allowed, values in tests)


async def forward_node_events(wanted: NodeEventFilter, cache: Cache, events: EventRecorder) -> None:
    async with anyio.create_task_group() as tasks:
        for namespace in NAMESPACES:
            tasks.start_soon(_Forwarder(wanted, cache, events, namespace).run)


@dataclass
class _Forwarder:
    wanted: NodeEventFilter
    cache: Cache
    events: EventRecorder
    namespace: str
    listed: bool = False
    """The first list holds what happened before we led, and the last leader has told of that."""

    async def run(self) -> None:
        for pods in self.cache.start(watches.PODS):
            await pods.store.summarize(_node_of)
        informer = Informer(
            self.cache.client,
            Watch(Event),
            self.namespace,
            self._changed,
            self._synced,
            fields="involvedObject.kind=Node",
        )
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(informer.run, name=f"watch events in {self.namespace}")
            try:
                await informer.ready()
            except ApiError as error:
                log.error(
                    "cannot read node events, and will keep trying",
                    namespace=self.namespace,
                    error=str(error),
                )

    def _synced(self, _: Informer) -> None:
        self.listed = True
        log.info("forwarding node events", namespace=self.namespace)

    def _changed(self, old: Entry | None, new: Entry | None) -> None:
        if not self.listed:
            return
        event = forwarded(old.read() if old else None, new.read() if new else None, self.wanted)
        if event and event.related:
            for key in self._clusters_on(event.related.name):
                if isinstance(cluster := self.cache.stored(RayCluster, key), RayCluster):
                    self.events.record(REPORTER, cluster.ref, event)

    def _clusters_on(self, node: str) -> set[tuple[str, str]]:
        pods = (pod for informer in self.cache.start(watches.PODS) for pod in informer.store)
        there = (pod for pod in pods if node and pod.summary(_node_of) == node)
        return {(pod.key[0], pod.labels.get(keys.CLUSTER, "")) for pod in there}


def _node_of(pod: Object) -> str:
    return pod.spec.node_name if isinstance(pod, Pod) else ""
