"""What every observed state carries, and what is observed of a query to a source outside Kubernetes."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic

from pydantic import ValidationError

from rayreconcile.actions import Command, Failure
from rayreconcile.endpoints import Query, Reply, Value


@dataclass(frozen=True, kw_only=True)
class Observation:
    now: datetime
    seed: int = 0
    """Random names derive from it. It must differ from pass to pass, or a name could be used twice."""
    failures: tuple[Failure, ...] = ()
    """How effects of the previous pass failed."""


@dataclass(frozen=True)
class _Polled:
    failure: Failure | None = field(default=None, kw_only=True)
    """How the latest command about the query's subject failed, until a command succeeds."""
    accepted: Command | None = field(default=None, kw_only=True)
    """The latest command that succeeded. A restart forgets it."""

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
    try:
        value = query.read(reply)
    except ValidationError as error:  # Its own text quotes the reply, which may hold a password.
        fault = error.errors()[0]
        return Unreachable(f"malformed reply: {'.'.join(map(str, fault['loc']))} {fault['msg']}")
    except ValueError as error:
        return Unreachable(str(error))
    return Unknown() if value is None else Answered(value)
