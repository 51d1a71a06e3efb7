"""What every observed state carries, and what is observed of a query to a source outside Kubernetes."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic

from pydantic import ValidationError

from rayreconcile.actions import Command, Create, Delete, Failure, Patch
from rayreconcile.endpoints import Query, Reply, Value
from rayreconcile.limits import MOST_REPLY_CONTAINERS, MOST_REPLY_VALUES

_REFUSAL_CHARACTERS = 4000
_STRING_OR_MARK = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|(,)|([\[{])')


@dataclass(frozen=True, kw_only=True)
class Observation:
    now: datetime
    seed: int = 0
    """Random names derive from it. It must differ from pass to pass, or a name could be used twice."""
    failures: tuple[Failure, ...] = ()
    """How effects of the previous pass failed."""

    def refused_write(self, *, about_pods: bool = True) -> str:
        """The first write of the previous pass that failed, as a sentence for the status."""
        for failure in self.failures:
            action = failure.action
            if isinstance(action, Create | Patch | Delete) and (about_pods or _kind(action) != "Pod"):
                verb = "update" if isinstance(action, Patch) else type(action).__name__.lower()
                return f"Cannot {verb} {_kind(action)}: {failure.message[:_REFUSAL_CHARACTERS]}"
        return ""


def _kind(write: Create | Patch | Delete) -> str:
    return (write.resource if isinstance(write, Create) else write.target.resource).kind


@dataclass(frozen=True)
class _Polled:
    failure: Failure | None = field(default=None, kw_only=True)
    """How the latest command about the query's subject failed, until a command succeeds."""
    accepted: Command | None = field(default=None, kw_only=True)
    """The latest command that succeeded. A restart forgets it."""
    asking_since: datetime | None = field(default=None, kw_only=True, compare=False)
    """When this process began to ask. What Ray would have said before that is not known."""

    def after(self, command: Command, failure: Failure | None) -> "NotAsked":
        """A command outdates the answer."""
        return NotAsked(failure=failure, accepted=self.accepted if failure else command)


@dataclass(frozen=True)
class NotAsked(_Polled):
    """There is no reply yet, or none since the latest command. One is on its way."""


@dataclass(frozen=True)
class Unknown(_Polled):
    """Ray itself says that it does not know the subject."""


@dataclass(frozen=True)
class Unreachable(_Polled):
    """No reply came, or one that is too large, malformed or an error."""

    message: str
    token_missing: bool = False
    """Ray was not even asked, so this says nothing of its health."""


@dataclass(frozen=True)
class Answered(_Polled, Generic[Value]):
    value: Value


Answer = NotAsked | Unknown | Unreachable | Answered[Value]


def answer_from(query: Query[Value], reply: Reply) -> Answer[Value]:
    if reply.code == 200 and _is_too_dense(reply.body):
        limits = f"{MOST_REPLY_VALUES:,} values or {MOST_REPLY_CONTAINERS:,} objects and arrays"
        return Unreachable(f"malformed reply: it has more than {limits}")
    try:
        value = query.read(reply)
    except ValidationError as error:  # Its own text quotes the reply, which may hold a password.
        fault = error.errors()[0]
        return Unreachable(f"malformed reply: {'.'.join(map(str, fault['loc']))[:500]} {fault['msg']}")
    except ValueError as error:
        return Unreachable(str(error))
    return Unknown() if value is None else Answered(value)


def _is_too_dense(body: bytes) -> bool:
    """Counts without decoding. Most replies are cleared even if the marks inside their strings count."""
    if body.count(b",") <= MOST_REPLY_VALUES and body.count(b"{") + body.count(b"[") <= MOST_REPLY_CONTAINERS:
        return False
    room = {1: MOST_REPLY_VALUES, 2: MOST_REPLY_CONTAINERS}
    for match in _STRING_OR_MARK.finditer(body):
        if group := match.lastindex:
            room[group] -= 1
            if room[group] < 0:
                return True
    return False
