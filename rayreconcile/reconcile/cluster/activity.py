"""Whether anything uses a cluster, as far as its dashboard tells.

Ray's own `/api/component_activities` misses jobs that never call `ray.init`, Serve and detached actors.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field, RootModel

from rayreconcile.endpoints import Call, Endpoint, Query, Reply, UntilFault
from rayreconcile.reconcile.observation import Answer, Answered

ACTORS_LISTED = 1000

_ENDED = ("SUCCEEDED", "FAILED", "STOPPED")
_LIVE_STATES = ("ALIVE", "RESTARTING", "PENDING_CREATION", "DEPENDENCIES_UNREADY")
_HOUSEKEEPING = frozenset(
    {
        "_dataset_stats_actor",
        "_dataset_stats_summary_actor",
        "_train_state_actor",
        "ActorLocationTracker",
        "AutoscalingCoordinator",
        "AutoscalingRequester",
        "DataUsageCollectionActor",
        "llm_batch_telemetry",
        "llm_serve_telemetry",
    }
)
"""The namespaces of the detached actors that Ray's libraries leave behind, and never end."""


class Use(StrEnum):
    """Each value is what the status says."""

    JOB = "A job is running"
    CLIENT = "A client is connected"
    ACTOR = "A detached actor is alive"
    SERVE = "A Serve application is deployed"


@dataclass(frozen=True)
class Activity:
    use: Use | None = None
    last_job_end: int = 0
    """By the head's clock. A change shows that a job or a client came and went between two polls."""
    follow_ups: tuple["ActivityQuery", ...] = ()
    """What else must be asked before the cluster counts as idle."""


@dataclass(frozen=True)
class ActivityQuery(Query[Activity]):
    every: float = field(kw_only=True, compare=False)

    @property
    def steady_seconds(self) -> float:
        return self.every

    def read(self, reply: Reply) -> Activity:
        if reply.code != 200:
            raise ValueError(str(reply))
        return self._interpret(reply.body)

    def _interpret(self, body: bytes) -> Activity:
        raise NotImplementedError


class _Job(BaseModel):
    status: str
    type: str = ""
    end_time: Annotated[float, Field(ge=0, lt=1e14)] | None = None


_Jobs = RootModel[UntilFault[list[_Job]]]


@dataclass(frozen=True)
class JobsQuery(ActivityQuery):
    @property
    def call(self) -> Call:
        return Call("GET", "/api/jobs/", seconds=15)

    def _interpret(self, body: bytes) -> Activity:
        jobs = _Jobs.model_validate_json(body).root
        if running := {job.type for job in jobs if job.status not in _ENDED}:
            return Activity(Use.CLIENT if running == {"DRIVER"} else Use.JOB)
        last_end = max((int(job.end_time or 0) for job in jobs), default=0)
        return Activity(None, last_end, (ActorsQuery(self.endpoint, every=self.every),))


class _Actor(BaseModel):
    name: str | None = None
    ray_namespace: str | None = None

    @property
    def runs_serve(self) -> bool:
        return self.ray_namespace == "serve" and (self.name or "").startswith("SERVE_")


class _ActorList(BaseModel):
    result: UntilFault[list[_Actor]]
    total: int
    num_after_truncation: int
    num_filtered: int
    """How many have passed the filter, of which `result` holds the first."""


class _ActorData(BaseModel):
    result: _ActorList


class _ActorReply(BaseModel):
    data: _ActorData


@dataclass(frozen=True)
class ActorsQuery(ActivityQuery):
    """Asked when no driver runs, so that each live actor is detached, or belongs to one that is."""

    state: str = ""
    """By default any but `DEAD`."""

    @property
    def call(self) -> Call:
        predicate, value = ("=", self.state) if self.state else ("!=", "DEAD")
        fields = {"filter_keys": "state", "filter_predicates": predicate, "filter_values": value}
        return Call("GET", f"/api/v0/actors?{urlencode(fields)}&limit={ACTORS_LISTED}", seconds=15)

    def _interpret(self, body: bytes) -> Activity:
        listed = _ActorReply.model_validate_json(body).data.result
        actors = [each for each in listed.result if each.ray_namespace not in _HOUSEKEEPING]
        if listed.num_filtered > len(listed.result) or not all(each.runs_serve for each in actors):
            return Activity(Use.ACTOR)
        if listed.num_after_truncation < listed.total and not self.state:
            # Ray has cut a long history short before it filtered. It applies only `=` to all actors.
            by_state = (ActorsQuery(self.endpoint, state, every=self.every) for state in _LIVE_STATES)
            return Activity(follow_ups=tuple(by_state))
        # Serve's own actors outlive its last application, and an application may have no replica.
        return Activity(follow_ups=(ApplicationsQuery(self.endpoint, every=self.every),) if actors else ())


class _Applications(BaseModel):
    applications: dict[str, Any]


@dataclass(frozen=True)
class ApplicationsQuery(ActivityQuery):
    """Asked only where Serve runs: it starts a driver in the dashboard, and fails without Serve's package."""

    @property
    def call(self) -> Call:
        return Call("GET", "/api/serve/applications/", seconds=15)

    def _interpret(self, body: bytes) -> Activity:
        return Activity(Use.SERVE if _Applications.model_validate_json(body).applications else None)


def activity(
    endpoint: Endpoint, every: float, answer: Callable[[ActivityQuery], Answer[Activity]]
) -> Answer[Activity]:
    """Asks no more than it takes to find one use. Idleness needs an answer to every question."""
    questions: deque[ActivityQuery] = deque([JobsQuery(endpoint, every=every)])
    last_job_end = 0
    while questions:
        found = answer(questions.popleft())
        if not isinstance(found, Answered) or found.value.use:
            return found
        last_job_end = max(last_job_end, found.value.last_job_end)
        questions += found.value.follow_ups
    return Answered(Activity(None, last_job_end))
