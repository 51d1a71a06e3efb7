"""The questions about a job that Ray answers, and the one about its submitter's log."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, ClassVar, Literal
from urllib.parse import quote, urlencode

from pydantic import BaseModel, Field

from rayreconcile.endpoints import Call, Query, Reply
from rayreconcile.limits import LARGEST_KEPT_LOG

TERMINAL = ("SUCCEEDED", "FAILED", "STOPPED")
MESSAGE_CHARACTERS = 24_000

_Milliseconds = Annotated[float, Field(ge=0, lt=1e14)]
_NO_LOG = (b"Could not find a log file", b"has no driver node id", b"A file is not found", b"404: Not Found")


@dataclass(frozen=True)
class JobReport:
    status: str
    message: str = ""
    start_time: datetime | None = None
    end_time: datetime | None = None


class _JobDetails(BaseModel):
    status: Literal["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "STOPPED"]
    message: str | None = None
    start_time: _Milliseconds | None = None
    end_time: _Milliseconds | None = None


class _Version(BaseModel):
    session_name: Annotated[str, Field(max_length=200)] = ""


@dataclass(frozen=True)
class JobQuery(Query[JobReport]):
    job_id: str

    @property
    def call(self) -> Call:
        return Call("GET", f"/api/jobs/{quote(self.job_id, safe='')}")

    def read(self, reply: Reply) -> JobReport | None:
        if reply.denies_job:
            return None
        if reply.code != 200:
            raise ValueError(str(reply))
        details = _JobDetails.model_validate_json(reply.body)
        message = (details.message or "")[:MESSAGE_CHARACTERS]
        return JobReport(details.status, message, _time(details.start_time), _time(details.end_time))


@dataclass(frozen=True)
class SessionQuery(Query[str]):
    """The name of Ray's session, which lasts exactly as long as its record of jobs. Empty for an old Ray."""

    @property
    def call(self) -> Call:
        return Call("GET", "/api/version")

    def read(self, reply: Reply) -> str:
        if reply == Reply(404, b"404: Not Found"):  # Ray's own, for a path that it lacks.
            return ""
        if reply.code != 200:
            raise ValueError(str(reply))
        return _Version.model_validate_json(reply.body).session_name


@dataclass(frozen=True)
class LogQuery(Query[str]):
    """The last lines of a job's output. The Jobs API has only the whole, however large that is."""

    job_id: str
    node_ip: str
    """Ray demands a node of the cluster, and then reads from the one that ran the driver."""
    lines: int
    slowest_seconds: ClassVar[float] = 30

    @property
    def call(self) -> Call:
        # Without the format, older releases put a status byte before each chunk.
        options = {"submission_id": self.job_id, "node_ip": self.node_ip, "format": "text"}
        path = f"/api/v0/logs/file?{urlencode(options | {'lines': str(self.lines)}, quote_via=quote)}"
        return Call("GET", path, last_bytes=LARGEST_KEPT_LOG)

    def read(self, reply: Reply) -> str | None:
        if reply.code != 200 or reply.body.startswith(b"[get_logs] Fetch log error"):  # Older ones say 200.
            if any(phrase in reply.body for phrase in _NO_LOG):
                return None
            raise ValueError(str(reply))
        return _end_of(reply.body)


@dataclass(frozen=True)
class PodLogQuery(Query[str]):
    """The last lines of a container's log. The endpoint's token serves only to be hidden in them."""

    container: str
    lines: int
    slowest_seconds: ClassVar[float] = 30

    @property
    def call(self) -> Call:
        options = urlencode({"container": self.container, "tailLines": self.lines})
        return Call("GET", f"/log?{options}", last_bytes=LARGEST_KEPT_LOG)

    def read(self, reply: Reply) -> str | None:
        if reply.code in (400, 403, 404):  # It has not started, we may not read it, or it is gone.
            return None
        if reply.code != 200:
            raise ValueError(str(reply))
        return _end_of(reply.body)


def _end_of(output: bytes) -> str:
    # What replaces a byte that is no UTF-8 takes three, so the cut comes after that.
    return output.decode(errors="replace").encode()[-LARGEST_KEPT_LOG:].decode(errors="ignore")


def _time(milliseconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(milliseconds // 1000, UTC) if milliseconds else None
