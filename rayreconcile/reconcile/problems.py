"""What validation finds, and the checks that several kinds share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rayreconcile.actions import Action, RecordEvent
from rayreconcile_api.v1.common import RayObject

_DNS_1035_LABEL = re.compile(r"[a-z]([-a-z0-9]*[a-z0-9])?")
_LABEL_PART = re.compile(r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?", re.ASCII)
_SUBDOMAIN = re.compile(r"(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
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


def is_label(key: str, value: str) -> bool:
    prefix, slash, name = key.rpartition("/")
    valid_key = _LABEL_PART.fullmatch(name) and (not slash or is_subdomain(prefix))
    return bool(valid_key and (not value or _LABEL_PART.fullmatch(value)))


def is_subdomain(name: str) -> bool:
    """The rule for the names of most objects."""
    return bool(_SUBDOMAIN.fullmatch(name))


def is_service_name(name: str) -> bool:
    return len(name) <= 63 and bool(_DNS_1035_LABEL.fullmatch(name))


def ignored(messages: Iterable[str]) -> list[Action]:
    """Warnings about settings that are stated and have no effect."""
    return cautions("SettingIgnored", messages)


def cautions(reason: str, messages: Iterable[str]) -> list[Action]:
    shown = islice(messages, FAULTS_SHOWN)
    return [RecordEvent("Warning", reason, _abridged(each), "Validate") for each in shown]
