"""The runtime's own errors, so that no caller depends on the HTTP library."""

import json
import re

from pydantic import ValidationError

from rayreconcile_api.base import Json

_QUOTED_CHARACTERS = 1000
_ADMISSION = re.compile(r'admission webhook "|AdmissionPolicy \'')
_VARYING = re.compile(r"(?<!HTTP )(?<![\w.:-])[^\W\d]*+(?:[.:-][^\W\d]*+)*+\d[\w.:-]*")


class FatalError(Exception):
    """The process cannot go on. The message gives the cause and the cure in one line."""


class ApiError(Exception):
    """A request was refused, or got no answer (`code` is then None)."""

    def __init__(
        self,
        message: str,
        *,
        code: int | None = None,
        reason: str = "",
        causes: tuple[str, ...] = (),
        fields: tuple[str, ...] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.causes = causes
        self.fields = fields
        self.retry_after = retry_after

    @classmethod
    def from_status(cls, status: Json, retry_after: float | None = None) -> "ApiError":
        details = status.get("details") or {}
        return cls(
            status.get("message", ""),
            code=status.get("code"),
            reason=status.get("reason", ""),
            causes=tuple(cause.get("reason", "") for cause in details.get("causes", ())),
            fields=tuple(cause.get("field", "") for cause in details.get("causes", ())),
            retry_after=retry_after or details.get("retryAfterSeconds"),
        )

    @classmethod
    def from_response(cls, code: int, body: bytes, retry_after: str = "") -> "ApiError":
        pause = float(retry_after) if retry_after.isdecimal() else None
        try:
            status = json.loads(body)
        except ValueError:  # Proxies answer in HTML or plain text.
            status = None
        if isinstance(status, dict) and status.get("kind") == "Status":
            return cls.from_status({**status, "code": code}, pause)
        text = body[:_QUOTED_CHARACTERS].decode(errors="replace").strip()
        return cls(f"HTTP {code}: {text}", code=code, retry_after=pause)

    @property
    def transient(self) -> bool:
        return self.code is None or self.code == 429 or self.code >= 500

    @property
    def authoritative(self) -> bool:
        """Whether the API server itself says so. A proxy, a webhook or a policy may think otherwise soon."""
        return bool(self.reason) and not _ADMISSION.search(str(self))

    @property
    def not_found(self) -> bool:
        """Whether the object, or its whole kind, does not exist. A proxy's 404 says nothing of that."""
        return self.code == 404 and (self.authoritative or str(self).endswith("404 page not found"))

    @property
    def permanent(self) -> bool:
        return (self.authoritative and self.code in (400, 422)) or "NamespaceTerminating" in self.causes


class UndecodableError(Exception):
    """A stored object does not fit its model."""

    @classmethod
    def describing(cls, kind: str, name: str, error: Exception) -> "UndecodableError":
        if not isinstance(error, ValidationError):
            return cls(f"cannot read {kind} {name}: a validator raised {error!r}")
        # Pydantic's own text quotes the input, which may hold a password.
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        return cls(f"cannot read {kind} {name}: {'; '.join(faults)}")


def is_transient(error: BaseException) -> bool:
    return isinstance(error, ApiError) and error.transient


def same_complaint(earlier: str, later: str) -> bool:
    """Whether two messages differ at most in words that hold digits, such as request ids and times."""
    return _VARYING.sub("", earlier) == _VARYING.sub("", later)
