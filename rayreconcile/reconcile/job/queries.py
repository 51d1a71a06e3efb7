"""The questions that Ray's Jobs API answers."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import BaseModel, Field

from rayreconcile.endpoints import Call, Query, Reply

TERMINAL = ("SUCCEEDED", "FAILED", "STOPPED")
MESSAGE_CHARACTERS = 24_000

_Milliseconds = Annotated[float, Field(ge=0, lt=1e14)]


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


def _time(milliseconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(milliseconds // 1000, UTC) if milliseconds else None
