"""Both ends of a pass for a caller with a runtime of its own: plain objects in, plain requests out."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, TypedDict, Unpack, overload

from rayreconcile.actions import Action, Command, Effect, Failure, RecordEvent
from rayreconcile.controllers.given_objects import manifests_in
from rayreconcile.controllers.snapshot import Snapshot, SnapshotReader
from rayreconcile.controllers.stock import controller_for
from rayreconcile.endpoints import Call, Endpoint, Query, Reply, TokenSource, Value
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cronjob import CronJobState
from rayreconcile.reconcile.job.state import JobState
from rayreconcile.reconcile.observation import Answer, NotAsked, Observation, Unreachable, answer_from
from rayreconcile.reconcile.service.state import ServiceState
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile.runtime.controller import Reader
from rayreconcile.runtime.requests import Request, Write, event_request, request_for
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService


@dataclass(frozen=True, kw_only=True)
class RayRequest(Request):
    """A request to Ray. Its `path` leads there through the API server, and its `url` directly."""

    url: str
    token: TokenSource | None
    """Where to find the token to send as `x-ray-authorization: Bearer TOKEN`."""


AskRay = Callable[[RayRequest], tuple[int, bytes]]
"""Returns the status and body of Ray's reply, or raises `OSError` if there is none."""


class Circumstances(TypedDict, total=False):
    settings: Settings
    now: datetime
    seed: int
    ask_ray: AskRay
    failures: Sequence[Failure]
    """How the effects of the last pass failed, which the status then reports."""
    accepted: Sequence[Command]
    """The commands of the last pass that Ray accepted, which are then not repeated."""


@overload
def observe(desired: RayCluster, objects: Any, **given: Unpack[Circumstances]) -> ClusterState: ...
@overload
def observe(desired: RayJob, objects: Any, **given: Unpack[Circumstances]) -> JobState: ...
@overload
def observe(desired: RayService, objects: Any, **given: Unpack[Circumstances]) -> ServiceState: ...
@overload
def observe(desired: RayCronJob, objects: Any, **given: Unpack[Circumstances]) -> CronJobState: ...
def observe(desired: Object, objects: Any, **given: Unpack[Circumstances]) -> Observation:
    """The observed state of a resource, from the objects of its namespace. What is left out does not exist.

    `objects` may be dicts, list kinds, the official client's models, or any nesting of those. A cluster needs
    its Pods, Services and Secrets, and whatever else its options create. A job needs RayClusters, Pods,
    Services, Jobs and ConfigMaps. A service needs RayClusters, Pods, Services and EndpointSlices, and any
    Gateways and HTTPRoutes. A cron job needs RayJobs.

    These keywords are optional. `settings` are those of the reconciler. `now` is the time, with a zone.
    `seed` decides random names: repeat it only if a create of the last pass got no reply. `ask_ray` takes a
    `RayRequest` and returns Ray's status code and body, or raises `OSError`; without it, jobs and services
    wait. `failures` has a `Failure(action, message, code=None, permanent=False)` for each effect that failed
    in the last pass. `accepted` has the commands that Ray has accepted, so that they are not repeated.
    """
    if unknown := given.keys() - Circumstances.__optional_keys__:
        raise TypeError(f"observe() takes no argument {', '.join(sorted(unknown))}")
    failures = tuple(given.get("failures", ()))
    ray = _CallersRay(given.get("ask_ray"), failures, given.get("accepted", ()))
    now, seed = given.get("now", datetime.now(UTC)), given.get("seed", random.getrandbits(64))
    if now.tzinfo is None:
        raise ValueError("`now` needs a time zone, such as datetime.UTC")
    reader = SnapshotReader(Snapshot(manifests_in(objects)), desired, now, seed, failures)
    observed: Observation = reader.observe(
        controller_for(type(desired), given.get("settings", DEFAULTS), ray)
    )
    return observed


@overload
def to_request(action: Effect | RecordEvent, desired: Object) -> Request: ...
@overload
def to_request(action: Action, desired: Object) -> Request | None: ...
def to_request(action: Action, desired: Object) -> Request | None:
    """The request that carries out an action of the pass over `desired`. None for `Log` and `WakeAt`.

    A `Request` has a `method`, a `path`, a `body` and a `content_type`. A `Command` gives a `RayRequest`,
    whose `path` leads to Ray through the API server and whose `url` leads there directly. If it has a
    `token`, send the value at `token.key` of the Secret `token.holder` as
    `x-ray-authorization: Bearer VALUE`. Where the holder is a Pod, the key names a variable of its Ray
    container.
    """
    if isinstance(action, Write):
        return request_for(action)
    if isinstance(action, Command):
        return ray_request(action.query.endpoint, action.call)
    if isinstance(action, RecordEvent):
        reporter = f"{desired.resource.kind.lower()}-controller"
        return event_request(reporter, desired.ref, action, datetime.now(UTC))
    return None


@dataclass(frozen=True)
class _CallersRay:
    ask: AskRay | None
    failures: Sequence[Failure]
    accepted: Sequence[Command]

    def answer(self, query: Query[Value], reader: Reader) -> Answer[Value]:
        failed = (
            each for each in self.failures if isinstance(each.action, Command) and each.action.query == query
        )
        accepted = (each for each in reversed(self.accepted) if each.query == query)
        return replace(self._fresh(query), failure=next(failed, None), accepted=next(accepted, None))

    def _fresh(self, query: Query[Value]) -> Answer[Value]:
        if self.ask is None or not query.endpoint.address:
            return NotAsked()
        try:
            return answer_from(query, Reply(*self.ask(ray_request(query.endpoint, query.call))))
        except OSError as error:
            return Unreachable(str(error))


def ray_request(endpoint: Endpoint, call: Call) -> RayRequest:
    url = f"http://{endpoint.address}{call.path}"
    return RayRequest(call.method, endpoint.proxy_path + call.path, call.body, url=url, token=endpoint.token)
