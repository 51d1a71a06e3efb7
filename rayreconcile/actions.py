"""What a reconcile function may ask for. Actions are frozen data; the executor applies them in list order."""

import re
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from rayreconcile.endpoints import Call, Query, Reply
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Ref

REWRITTEN = 201
"""The `code` of a create that was stored without its identifying labels, and undone."""


@dataclass(frozen=True)
class Action:
    """The base of all actions."""


@dataclass(frozen=True)
class Effect(Action):
    """An action that changes the world, and so can fail."""

    _: KW_ONLY
    lane: str = ""
    """A failure stops the later effects of its own lane. One outside any lane stops those of every lane."""
    subject: str = ""
    """What events call the target: creating a `HeadPod` gives `CreatedHeadPod` or `FailedToCreateHeadPod`.
    Without a subject there is no event."""


@dataclass(frozen=True)
class Create(Effect):
    resource: Resource
    manifest: Json
    _: KW_ONLY
    random_keys: tuple[str, ...] = ()
    """Keys of a Secret that get a random token when the request is made, so that no action holds one."""
    identifying_labels: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The labels by which the object is found again. If admission changes one, the create has failed."""
    patience: timedelta | None = field(default=None, compare=False, repr=False)
    """For what must not hold the pass up: after this long, retries included, the create has failed."""

    @property
    def target(self) -> Ref:
        metadata = self.manifest["metadata"]
        return Ref(self.resource, metadata["namespace"] if self.resource.namespaced else "", metadata["name"])


@dataclass(frozen=True)
class Patch(Effect):
    target: Ref
    changes: Json | list[Json]
    """A merge patch, or the operations of a JSON patch."""
    _: KW_ONLY
    resource_version: str = ""
    """If given, the patch applies only to that version of the object."""


@dataclass(frozen=True)
class Delete(Effect):
    """Deletes the object with the target's UID, never a successor of the same name."""

    target: Ref
    _: KW_ONLY
    reason: str = ""
    foreground: bool = False
    """Keep the object until its dependents are gone."""
    resource_version: str = ""
    """If given, an object that has changed since that version stays."""


@dataclass(frozen=True)
class WriteStatus(Effect):
    """Replaces the status of one version of an object.

    It is attempted even after an earlier effect failed, so it must not presume their success.
    """

    target: Ref
    status: Json
    _: KW_ONLY
    resource_version: str
    routine: bool = False
    """Marks mere progress, which the executor may hold back briefly to write it with what follows."""


@dataclass(frozen=True)
class Command(Effect):
    """A request that changes something in Ray. It is sent in the background, so it never fails in its pass.

    From then on the query's answer is `NotAsked`, until Ray has been asked again. The answer also
    carries the command's failure.
    """

    query: Query[Any]

    @property
    def call(self) -> Call:
        raise NotImplementedError

    def accepted(self, reply: Reply) -> bool:
        return 200 <= reply.code < 300

    def failure(self, reply: Reply) -> "Failure | None":
        if self.accepted(reply):
            return None
        return Failure(self, str(reply), reply.code, permanent=reply.code == 400 and self.is_invalid(reply))

    def is_invalid(self, reply: Reply) -> bool:
        """Whether a 400 is Ray's verdict on the request itself, and neither a proxy's nor a passing error."""
        return False


@dataclass(frozen=True)
class SubmitJob(Command):
    """Submits the job that the query asks about."""

    body: Json = field(repr=False)

    @property
    def call(self) -> Call:
        return Call("POST", "/api/jobs/", self.body, seconds=15)  # Ray waits up to 10 s for its agent.

    def accepted(self, reply: Reply) -> bool:
        """The refusal of a duplicate proves that an earlier request arrived."""
        return super().accepted(reply) or b"Please use a different submission_id" in reply.body

    def is_invalid(self, reply: Reply) -> bool:
        return re.search(rb"\b(Type|Value|Validation)Error\b", reply.body) is not None


@dataclass(frozen=True)
class StopJob(Command):
    """Stops the job that the query asks about."""

    @property
    def call(self) -> Call:
        return Call("POST", f"{self.query.call.path}/stop")

    def accepted(self, reply: Reply) -> bool:
        return super().accepted(reply) or reply.denies_job


@dataclass(frozen=True)
class ApplyServeConfig(Command):
    """Replaces the applications of a cluster."""

    body: Json = field(repr=False)
    text: str = field(repr=False)
    """The `serveConfigV2` that the body was made from. It may hold passwords."""
    capacity: int | None = None
    """The `target_capacity` that replaces the text's own."""
    _: KW_ONLY
    time: datetime
    in_place_of: str = field(default="", repr=False)
    """A newer text, which Ray has rejected."""
    refusals: int = field(default=0, compare=False, repr=False)
    """How many requests in a row have been refused before this one."""

    @property
    def call(self) -> Call:
        return Call("PUT", "/api/serve/applications/", self.body, seconds=60)  # The first one starts Serve.

    def is_invalid(self, reply: Reply) -> bool:
        """Ray also answers 400 for an error in Serve's controller, as while the GCS stalls."""
        return re.match(rb"\d+ validation error|ValidationError\(", reply.body) is not None


@dataclass(frozen=True)
class RecordEvent(Action):
    """A Kubernetes event about the reconciled object. Repeats within one generation are dropped."""

    type: Literal["Normal", "Warning"]
    reason: str
    message: str
    action: str = "Reconcile"
    related: Ref | None = field(default=None, kw_only=True, repr=False)
    """A second object that the event is about."""


@dataclass(frozen=True)
class Log(Action):
    """A log line about the reconciled object. Repeats within one generation are dropped."""

    message: str
    level: Literal["debug", "info", "warning", "error"] = "info"
    _: KW_ONLY
    after: timedelta = timedelta(0)
    """Say it only once every pass has asked for it for this long. A restart counts anew."""


@dataclass(frozen=True)
class WakeAt(Action):
    """Reconcile again at this time at the latest. Each pass must ask anew for the deadlines it needs."""

    time: datetime


@dataclass(frozen=True)
class Failure:
    """How an effect of the previous pass failed."""

    action: Effect
    message: str
    code: int | None = None
    """The HTTP status, or None if there was no answer and the effect may have happened."""
    permanent: bool = False
    """Whether the same request can never succeed: it is malformed, or its namespace is being deleted."""
