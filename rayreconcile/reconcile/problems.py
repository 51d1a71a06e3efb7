"""What validation finds, and the checks that several kinds share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rayreconcile.actions import RecordEvent
from rayreconcile_api.v1.common import RayObject

_DNS_1035_LABEL = re.compile(r"[a-z]([-a-z0-9]*[a-z0-9])?")
FAULTS_SHOWN = 10
_FAULT_CHARACTERS = 400


@dataclass(frozen=True)
class Problem:
    reason: str
    faults: tuple[str, ...]
    """Each names its field."""

    @property
    def message(self) -> str:
        hidden = len(self.faults) - FAULTS_SHOWN
        shown = map(_abridged, self.faults[:FAULTS_SHOWN])
        return "; ".join(shown) + (f"; and {hidden} more" if hidden > 0 else "")

    @property
    def event(self) -> RecordEvent:
        return RecordEvent("Warning", self.reason, self.message, "Validate")


def _abridged(fault: str) -> str:
    """A fault may quote a value so long that the status could not be stored."""
    half = _FAULT_CHARACTERS // 2
    return fault if len(fault) <= _FAULT_CHARACTERS else f"{fault[:half]}...{fault[-half:]}"


def problem(subject: RayObject, *, metadata: Iterable[str], spec: Iterable[str]) -> Problem | None:
    """All faults at once, under KubeRay's reason for the first."""
    in_metadata, in_spec = tuple(metadata), subject.unreadable or tuple(spec)
    reason = f"Invalid{subject.resource.kind}{'Metadata' if in_metadata else 'Spec'}"
    return Problem(reason, in_metadata + in_spec) if in_metadata or in_spec else None


def name_faults(name: str, *, longest: int) -> Iterator[str]:
    """Services are named after the object, which limits its own name."""
    if len(name) > longest:
        yield f"metadata.name has {len(name)} characters, and may have {longest}"
    if not _DNS_1035_LABEL.fullmatch(name):
        yield "metadata.name must consist of a-z, 0-9 and -, start with a letter and not end in -"
