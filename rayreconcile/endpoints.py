"""Where a Ray process answers HTTP, and what it can be asked. Plain data, which holds no token."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Generic, TypeVar

from pydantic import GetPydanticSchema

from rayreconcile.limits import LARGEST_REPLY
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Ref

Value = TypeVar("Value")

# pydantic's own `FailFast` refuses a dict before 2.14.
UntilFault = Annotated[Value, GetPydanticSchema(lambda kind, build: build(kind) | {"fail_fast": True})]
"""A collection in a reply that is read only up to its first fault. A million would take hundreds of MiB."""


@dataclass(frozen=True)
class TokenSource:
    holder: Ref
    """A Secret, or a Pod whose Ray container has the token written out in a variable."""
    key: str


@dataclass(frozen=True)
class Endpoint:
    address: str
    """The host and port, as pods reach them. Empty for a pod's log, which only the API server gives."""
    proxy_path: str = field(repr=False)
    """The same place through the API server."""
    token: TokenSource | None = field(default=None, repr=False)
    instance: str = field(default="", repr=False)
    """Tells one head from the next at the same address, so that neither inherits the other's answers."""


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    body: Json | None = None
    seconds: float = 5
    """How long to wait for the whole reply."""
    last_bytes: int = 0
    """If given, the reply is a job's output: it may be of any size, and only its end is wanted."""
    most_bytes: int = field(default=LARGEST_REPLY, kw_only=True, compare=False, repr=False)
    """Any other reply to a GET is given up beyond this size."""


@dataclass(frozen=True)
class Reply:
    code: int
    body: bytes = b""

    @property
    def denies_job(self) -> bool:
        """Whether Ray itself says that it has no such job. Proxies answer 404 too."""
        return self.code == 404 and self.body.startswith(b"Job ") and b" does not exist" in self.body

    def __str__(self) -> str:
        # Ray's errors are tracebacks, which end with their point.
        return f"HTTP {self.code}: {self.body[-1000:].decode(errors='replace').strip()}"


@dataclass(frozen=True)
class Query(Generic[Value]):
    """A question that is asked again and again. Equal queries share one poller."""

    endpoint: Endpoint
    freshness_key: Hashable = field(default=None, kw_only=True, compare=False, repr=False)
    """A value that the poller has not seen yet discards the answer, and Ray is asked again at once."""
    slowest_seconds: ClassVar[float] = 3
    """The longest pause between two requests."""

    @property
    def steady_seconds(self) -> float | None:
        """The pause between any two requests, if even a new question is in no hurry."""
        return None

    @property
    def call(self) -> Call:
        raise NotImplementedError

    def read(self, reply: Reply) -> Value | None:
        """None if Ray does not know the subject. Raises `ValueError` for a reply that is no answer.

        The value should hold only what decisions need, since each change in it causes a pass.
        """
        raise NotImplementedError
