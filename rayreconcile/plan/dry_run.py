"""Runs the operator on one resource in memory, until nothing changes any more."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, TypeGuard

from rayreconcile.actions import Action, Create, Effect, RecordEvent, WriteStatus
from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile.controllers.stock import stock_controllers
from rayreconcile.plan.applying import removals
from rayreconcile.plan.results import Made
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.certificates import SECRET_KEYS
from rayreconcile.reconcile.cluster.lifecycle.expiry import EXPIRES_SOON
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey, survey
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.observation import NotAsked
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import AnyController, Child
from rayreconcile.simulator.world import World
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.kubernetes import Pod, Secret
from rayreconcile_api.meta import Object
from rayreconcile_api.security import Certificate
from rayreconcile_api.traffic import EndpointSlice
from rayreconcile_api.v1 import RayCluster

Lookup = Callable[[Resource, str, str], Json | None]
"""Finds an object that exists already, by its namespace and name."""


@dataclass
class Record:
    effects: list[Effect]
    events: list[RecordEvent]
    workers: dict[str, list[Made]] = field(default_factory=dict)
    """By cluster, the workers that it still lacks."""

    @property
    def created(self) -> list[Create]:
        return [each for each in self.effects if isinstance(each, Create)]

    @property
    def warnings(self) -> list[str]:
        """A cluster that nears its end is no fault of a manifest, and must not fail a check by the hour."""
        warnings = (each for each in self.events if each.type == "Warning" and each.reason != EXPIRES_SOON)
        return list(dict.fromkeys(each.message for each in warnings))


class DryRun:
    """New pods start, certificates are issued and Ray takes what it is sent. Workers are only counted."""

    def __init__(self, settings: Settings, now: datetime, lookup: Lookup) -> None:
        self.settings = settings
        self.objects = LazySnapshot(lookup)
        self.surveys: dict[str, Survey] = {}
        """By cluster, what its latest pass found. With no worker made, a roll takes only its first turn."""
        self._world = World(now, self.objects)
        self._world.others.append(self._issue_certificates)
        self._server, self.ray = self._world.server, self._world.ray
        self._controllers = [self._watched(each) for each in stock_controllers(settings, self.ray)]
        self.begin(())

    def begin(self, resources: Iterable[Json]) -> Record:
        """From now on only these resources and what they create are reconciled, and recorded."""
        self._reconciled = {(each["kind"], each["metadata"]["name"]) for each in resources}
        self._world.start_operator(self._controllers)
        self._record = Record(self._world.operator.effects, self._world.operator.events)
        return self._record

    def create(self, manifest: Json) -> None:
        self._server.create(manifest)

    def edit(self, stored: Json, edited: Json) -> None:
        """What the operator has added to the metadata since `stored` stays."""
        old, new = (
            {key: each["metadata"].get(key, {}) for key in ("labels", "annotations")}
            for each in (stored, edited)
        )
        if current := self.objects.find(stored):
            current = self._server.patch(current, {"metadata": removals(old, new)})
            current = self._server.patch(current, {"metadata": new})
            self._server.patch(current, [{"op": "add", "path": "/spec", "value": edited.get("spec", {})}])

    def settle(self) -> None:
        self._world.let_others_react()
        self._world.settle()

    def skip_to_deadline(self) -> None:
        self._world.now = self._world.operator.next_deadline or self._world.now

    def skip_to(self, time: datetime) -> None:
        self._world.now = time
        self.settle()

    def current(self, resource: Child) -> Child | None:
        """The resource as it now is, unless it has been deleted."""
        manifest = self.objects.manifest(resource.resource, resource.namespace, resource.name)
        return self.objects.decoded(type(resource), manifest) if manifest else None

    def clusters(self) -> list[RayCluster]:
        """Those that are reconciled, and that this operator runs."""
        found = (
            self.objects.decoded(RayCluster, each) for each in self.objects.manifests(RayCluster.resource)
        )
        ours = (each for each in found if not skip_if_managed_elsewhere(each.spec.managed_by))
        return [each for each in ours if ("RayCluster", each.name) in self._reconciled]

    def _watched(self, controller: AnyController) -> AnyController:
        def reconcile(desired: Object, observed: Any) -> list[Action]:
            if (desired.resource.kind, desired.name) not in self._reconciled:
                return []
            if isinstance(observed, ClusterState):  # The simulated Ray does not know what uses the real one.
                observed = replace(observed, activity=NotAsked())
            actions = controller.reconcile(desired, observed)
            for action in actions:
                if isinstance(action, Create) and action.resource != Pod.resource:
                    self._reconciled.add((action.resource.kind, action.target.name))
            if isinstance(desired, RayCluster):
                return self._without_workers(desired, observed, actions)
            return actions

        return replace(controller, reconcile=reconcile)

    def _without_workers(
        self, cluster: RayCluster, observed: ClusterState, actions: list[Action]
    ) -> list[Action]:
        first = {_group(each): each.manifest for each in reversed(actions) if _is_worker(each)}
        self._record.workers[cluster.name] = []
        if skip_if_managed_elsewhere(cluster.spec.managed_by) or cluster.terminating:
            return actions
        found = self.surveys[cluster.name] = survey(cluster, observed, self.settings)
        if not first:
            return actions
        self._record.workers[cluster.name] = [
            Made(first[name], wanted - len(found.pods.workers.get(name, ())))
            for name, wanted in found.counts.items()
            if name in first
        ]
        if found.pods.head and found.pods.head.ready and cluster.status.state != "ready":
            # As it would be with its workers. The state then lasts, and a job goes on to its submitter.
            status, version = cluster.status.to_wire() | {"state": "ready"}, cluster.metadata.resource_version
            return [WriteStatus(cluster.ref, status, resource_version=version)]
        return [each for each in actions if not _is_worker(each)]

    def _issue_certificates(self) -> None:
        for certificate in self.objects.manifests(Certificate.resource):
            metadata, secret = certificate["metadata"], certificate["spec"]["secretName"]
            if (certificate["kind"], metadata["name"]) not in self._reconciled:
                continue
            if not self.objects.manifest(Secret.resource, metadata["namespace"], secret):
                own = {"name": secret, "namespace": metadata["namespace"]}
                data = dict.fromkeys(SECRET_KEYS, "issued")
                self._server.create({"apiVersion": "v1", "kind": "Secret", "metadata": own, "data": data})
            ready = {"type": "Ready", "status": "True", "observedGeneration": metadata["generation"]}
            self._server.patch(certificate, {"status": {"conditions": [ready]}}, status=True)


def _is_worker(action: Action) -> TypeGuard[Create]:
    return isinstance(action, Create) and action.resource == Pod.resource and action.subject == "WorkerPod"


def _group(action: Create) -> str:
    return str(action.manifest["metadata"]["labels"][keys.GROUP])


class LazySnapshot(Snapshot):
    """Takes in an existing object when a reconciler first asks for it."""

    def __init__(self, lookup: Lookup) -> None:
        super().__init__()
        self._lookup = lookup
        self._seen: set[tuple[str, str]] = set()
        self._uids: set[str] = set()

    def take_in(self, manifest: Json) -> None:
        """An owner must come before what it owns."""
        if (manifest["kind"], manifest["metadata"]["name"]) in self._seen:
            return
        metadata = {"generation": 0, "resourceVersion": "0", "uid": ""} | manifest["metadata"]
        # The garbage collector must not take what belongs to something that is not in the snapshot.
        for uid in {each["uid"] for each in metadata.get("ownerReferences", ())} - self._uids:
            super().put({"apiVersion": "v1", "kind": "Owner", "metadata": {"name": uid, "uid": uid}})
        if manifest["kind"] == "Pod":  # The simulated node starts only a pod without this field.
            manifest = manifest | {"status": {"podIP": ""} | manifest["status"]}
        self.put(manifest | {"metadata": metadata})

    def put(self, manifest: Json) -> None:
        self._seen.add((manifest["kind"], manifest["metadata"]["name"]))
        self._uids.add(manifest["metadata"]["uid"])
        super().put(manifest)

    def manifest(self, resource: Resource, namespace: str, name: str) -> Json | None:
        if resource != EndpointSlice.resource and (resource.kind, name) not in self._seen:
            if found := self._lookup(resource, namespace, name):
                self.take_in(found)
            self._seen.add((resource.kind, name))
        return super().manifest(resource, namespace, name)
