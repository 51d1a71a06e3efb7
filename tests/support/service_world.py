"""The service controller alone on the simulator's Kubernetes, a pass at a time, with faults on demand."""

import copy
import json
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from rayreconcile.actions import Command, Failure, WakeAt
from rayreconcile.controllers.service import service_controller
from rayreconcile.controllers.snapshot import Snapshot
from rayreconcile.endpoints import Reply
from rayreconcile.reconcile.observation import Answered, NotAsked, Unreachable
from rayreconcile.reconcile.service.queries import ProxyQuery
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.rules.sequencing import Applied
from rayreconcile.simulator.kubernetes import Kubernetes
from rayreconcile.simulator.operator import Operator
from rayreconcile.simulator.server import Server
from rayreconcile_api.v1 import RayCluster, RayService
from tests.support.clusters import NOW, template
from tests.support.serve import Serve
from tests.support.services import accepted, greeter_manifest

GATEWAY_KINDS = ("Gateway", "HTTPRoute")


class World:
    """A cluster has a head and no other pod. As from the real pollers, a first answer is a pass late."""

    def __init__(self, *groups, settings=DEFAULTS, **fields):
        self.now = NOW
        self.applied, self.events = [], []
        self.new_serve = Serve
        self.serves = {}
        """By the UID of the head."""
        self.headless, self.silent, self.silent_proxies = set(), set(), set()
        """The clusters whose head does not start, whose dashboard does not answer, whose proxy does not."""
        self.starts_heads = self.has_gateway_api = self.accepts_routes = True
        self.refuses = lambda effect: False
        self.after_effect = lambda: None
        self._server = Server(lambda: self.now, _Objects(self))
        self._kubernetes = Kubernetes(self._server, lambda: self.now)
        self._stock = service_controller(settings, self)
        self._operator = _Operator(self, replace(self._stock, reconcile=self._reconcile), self._server)
        self.restart()
        self.add(greeter_manifest(*groups, **fields))

    @property
    def objects(self):
        """By kind, then by name."""
        found = defaultdict(dict)
        for each in self._server.objects.manifests():
            found[each["kind"]][each["metadata"]["name"]] = each
        return found

    @property
    def service(self):
        return self._server.objects.manifest(RayService.resource, "default", "greeter")

    @property
    def status(self):
        return self.service.get("status", {})

    @property
    def clusters(self):
        return self.objects["RayCluster"]

    @property
    def active(self):
        return self.status.get("activeServiceStatus", {}).get("rayClusterName")

    @property
    def pending(self):
        return self.status.get("pendingServiceStatus", {}).get("rayClusterName")

    def condition(self, kind):
        return next((each for each in self.status.get("conditions", []) if each["type"] == kind), None)

    def says(self, kind):
        return (found := self.condition(kind)) and f"{found['status']}/{found['reason']}"

    def selected(self, service="greeter-serve-svc"):
        found = self.objects["Service"].get(service)
        return found and found["spec"]["selector"].get("ray.io/cluster")

    def head(self, cluster):
        return self.objects["Pod"].get(f"{cluster}-head")

    def serve(self, cluster):
        return self.serves[self.head(cluster)["metadata"]["uid"]]

    def weights(self):
        route = self.objects["HTTPRoute"].get("greeter-httproute")
        backends = route["spec"]["rules"][0]["backendRefs"] if route else []
        return {each["name"].removesuffix("-serve-svc"): each["weight"] for each in backends}

    def add(self, manifest):
        return self._server.create({"apiVersion": "v1"} | manifest)

    def change(self, kind, name, patch):
        self._server.patch(self.objects[kind][name], patch, status="status" in patch)

    def delete(self, kind, name):
        self._server.delete(self.objects[kind][name], at_once=True)

    def edit(self, **spec):
        self.change("RayService", "greeter", {"spec": spec})
        return self

    def lose_head(self, cluster):
        self.delete("Pod", f"{cluster}-head")

    def restart(self):
        self._commanded, self._asked = {}, set()
        self._operator.forget()

    def run(self, seconds=0, *, until=lambda: False):
        """Passes until nothing more happens in that time. The clock stops only at deadlines asked for."""
        end = self.now + timedelta(seconds=seconds)
        for _ in range(500):
            if until():
                return self
            before = self._activity()
            wakes = [each.time for each in self.step() if isinstance(each, WakeAt)]
            if before == self._activity():
                assert all(each > self.now for each in wakes), "a deadline that has passed would spin"
                self.now = min([end, *wakes])
                if self.now not in wakes:
                    return self
        raise AssertionError(f"it never settles: {self.applied[-4:]}")

    def step(self):
        """Returns the actions of one pass."""
        self._let_others_act()
        self._actions = []
        self._operator.step(resync=True)
        self.events = [each.reason for each in self._operator.events]
        return self._actions

    def answer(self, query, _reader):
        commanded, uid = self._commanded.get(query, {}), query.endpoint.instance
        if query not in self._asked:
            self._asked.add(query)
            return NotAsked(**commanded)
        [head] = (each for each in self.objects["Pod"].values() if each["metadata"]["uid"] == uid)
        probing = isinstance(query, ProxyQuery)
        if head["metadata"]["labels"]["ray.io/cluster"] in (self.silent_proxies if probing else self.silent):
            return Unreachable("no reply", **commanded)
        if probing:
            return Answered(self.serves[uid].config is not None)
        return Answered(query.read(Reply(200, json.dumps(self.serves[uid].get()).encode())), **commanded)

    def send(self, command):
        serve, before = self.serves[command.query.endpoint.instance], self._commanded.get(command.query, {})
        code, text = (503, "busy") if self.refuses(command) else serve.put(copy.deepcopy(command.call.body))
        failure = command.failure(Reply(code, text.encode()))
        self._commanded[command.query] = before | {"failure": failure} if failure else {"accepted": command}
        if code != 503:  # The real pollers space the repeats out.
            self._asked.discard(command.query)
            self.applied.append(command)

    def _reconcile(self, service, observed):
        self._actions = self._stock.reconcile(service, observed)
        return self._actions

    def _activity(self):
        failed = [each.get("failure") is None for each in self._commanded.values()]
        return len(self.applied), set(self._asked), failed, self._operator.news, self._operator.failing

    def _let_others_act(self):
        objects = self.objects
        for name, cluster in objects["RayCluster"].items():
            wanted = not cluster["spec"].get("suspend") and name not in self.headless
            if f"{name}-head" not in objects["Pod"]:
                if wanted and self.starts_heads:
                    self._start_head(cluster)
            elif not wanted:
                self.lose_head(name)
        for kind in GATEWAY_KINDS if self.accepts_routes else ():
            for each in objects[kind].values():
                if each.get("status") != (status := accepted(each)):
                    self._server.patch(each, {"status": status}, status=True)
        version = None
        while version != (version := self._server.version):
            self._kubernetes.step()

    def _start_head(self, manifest):
        cluster = self._server.objects.decoded(RayCluster, manifest)
        metadata = {
            "name": f"{cluster.name}-head",
            "labels": {"ray.io/cluster": cluster.name, "ray.io/node-type": "head", "ray.io/serve": "false"},
            "ownerReferences": [cluster.as_owner()],
        }
        pod = self.add(template() | {"kind": "Pod", "metadata": metadata})
        self.serves[pod["metadata"]["uid"]] = self.new_serve()


class _Objects(Snapshot):
    def __init__(self, world):
        super().__init__()
        self._world = world

    def manifest(self, resource, namespace, name):
        if resource.kind in GATEWAY_KINDS and not self._world.has_gateway_api:
            raise ApiError("the server could not find the requested resource", code=404)
        return super().manifest(resource, namespace, name)


class _Operator(Operator):
    def __init__(self, world, controller, server):
        super().__init__(
            [controller], server, {Command: world.send}, lambda: world.now, lambda: server.version
        )
        self._world = world

    @property
    def failing(self):
        return any(each.memory.failures for each in self._tracked.values())

    def forget(self):
        self._tracked.clear()

    async def run_batch(self, batch, perform):
        return [await self._perform(effect, perform) for effect in batch]

    async def _perform(self, effect, perform):
        world, write = self._world, not isinstance(effect, Command)
        if write and world.refuses(effect):
            return Failure(effect, "denied by a webhook", 403)
        outcome = await perform(effect)
        assert isinstance(outcome, Applied), f"{effect} was {outcome}, although nobody else wrote"
        world.applied += [effect] if write else []
        world.after_effect()
        return outcome


def serving(*groups, **fields):
    world = World(*groups, **fields).run()
    assert world.says("Ready") == "True/NonZeroServeEndpoints"
    world.applied.clear()
    return world


def writes_to(world, kind):
    return [
        each for each in world.applied if not isinstance(each, Command) and each.target.resource.kind == kind
    ]


def sent(serve):
    """The code and the capacity of each config that a head got."""
    return [(body["applications"][0]["import_path"], body.get("target_capacity")) for body in serve.received]
