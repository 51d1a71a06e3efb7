"""Our own options: the annotations under `policy.rayreconcile/`, their values, and where each may stand.

They are annotations because Kueue, MultiKueue and `kubectl ray` erase fields that their types lack.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any, Literal

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.durations import parse_duration
from rayreconcile.spelling import near_miss, suggesting
from rayreconcile_api.meta import Object
from rayreconcile_api.templates import TemplateMeta
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, WorkerGroupSpec

WARNING_NAMES = (
    "cannot-drain",
    "cluster-left-running",
    "head-takes-tasks",
    "kueue-eviction",
    "mixed-ray-versions",
    "no-room-for-successor",
    "open-dashboard",
    "ray-version-mismatch",
)
"""The warnings of `plan` that `silence-warnings` may name."""

_COUNT = re.compile(r"[0-9]{1,9}")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_SHOWN_CHARACTERS = 50


@dataclass(frozen=True)
class Allowance:
    """How many replicas of a group may be unavailable at once."""

    amount: int
    is_percentage: bool = False

    def of(self, replicas: int) -> int:
        """A percentage rounds down, but only 0% rounds to none."""
        if self.is_percentage and self.amount:
            return max(replicas * self.amount // 100, 1)
        return self.amount

    def __str__(self) -> str:
        return f"{self.amount}%" if self.is_percentage else str(self.amount)


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Each field is the annotation of the same name. The defaults are what holds without it."""

    rolling_update: Allowance | None = None
    disruption_budget: Allowance | None = None
    protect_head: bool = False
    idle_timeout: timedelta | None = None
    max_age: timedelta | None = None
    on_expiry: Literal["suspend", "delete"] = "suspend"
    keep_log_lines: int | None = None
    keep_finished_for: timedelta | None = None
    silence_warnings: frozenset[str] = frozenset()


class Place(StrEnum):
    """Where an annotation stands, as a message names it."""

    CLUSTER = "a RayCluster that no job or service owns"
    JOB = "a RayJob or RayCronJob"
    SELECTING_JOB = "a job with clusterSelector"
    SERVICE = "a RayService"
    WORKER_TEMPLATE = "a worker group's template"
    OTHER_TEMPLATE = "this template"


def policy_of(subject: Object, group: WorkerGroupSpec | None = None) -> Policy:
    """The options of a Ray resource, or of one of its worker groups, whose template wins.

    What is invalid counts as absent. Validation reports it, and nothing may be removed on the strength of
    an invalid resource's options.
    """
    values = _values(subject.annotations, _place(subject))
    if group:
        values |= _values(group.template.metadata.annotations, Place.WORKER_TEMPLATE)
    return Policy(**values)


def options_among(annotations: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in annotations.items() if key.startswith(keys.POLICY_PREFIX)}


def without_options(annotations: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in annotations.items() if not key.startswith(keys.POLICY_PREFIX)}


def misplaced_options(subject: Object) -> list[str]:
    """Those of its annotations that are options for another kind of resource."""
    known = sorted(subject.annotations.keys() & _OPTIONS.keys())
    return [key for key in known if _place(subject) not in _OPTIONS[key].places]


def option_faults(subject: Object) -> Iterator[str]:
    """What is wrong with the options on a Ray resource itself."""
    yield from _faults("metadata", subject.labels, subject.annotations, _place(subject))


def template_option_faults(where: str, metadata: TemplateMeta, *, of_worker: bool) -> Iterator[str]:
    place = Place.WORKER_TEMPLATE if of_worker else Place.OTHER_TEMPLATE
    yield from _faults(f"{where}.metadata", metadata.labels, metadata.annotations, place)


def _allowance(text: str, *, least: int) -> Allowance:
    digits, is_percentage = text.removesuffix("%").rstrip(), text.endswith("%")
    if not _COUNT.fullmatch(digits) or int(digits) < least or (is_percentage and int(digits) > 100):
        raise ValueError(f"a number of replicas from {least}, or a percentage from {least}% to 100%")
    return Allowance(int(digits), is_percentage)


def _duration(text: str) -> timedelta:
    length = parse_duration(text.replace(" ", ""), _UNIT_SECONDS)
    if length is None or length < timedelta(seconds=1):
        raise ValueError("a time of at least 1s with its unit, such as 90s, 30m, 1h30m or 7d")
    return length


def _count(text: str) -> int:
    if not _COUNT.fullmatch(text):
        raise ValueError("a whole number from 0")
    return int(text)


def _choice(text: str, *choices: str) -> str:
    if text.lower() not in choices:
        raise ValueError(" or ".join(choices) + suggesting(near_miss(text, choices)))
    return text.lower()


def _warning_names(text: str) -> frozenset[str]:
    names = frozenset(text.replace(",", " ").split())
    if unknown := min(names.difference(WARNING_NAMES), default=None):
        hint = suggesting(near_miss(unknown, WARNING_NAMES)) or f" ({', '.join(WARNING_NAMES)})"
        raise ValueError(f"a list of the names of warnings{hint}")
    return names


@dataclass(frozen=True)
class _Option:
    parse: Callable[[str], object]
    """Raises `ValueError` with what the value must be."""
    places: tuple[Place, ...]
    home: str
    """Where it belongs, for one who has put it elsewhere."""


_WITH_PODS = (Place.CLUSTER, Place.JOB, Place.SERVICE)
_FOR_WORKERS = (
    (*_WITH_PODS, Place.WORKER_TEMPLATE),
    "the resource that describes the cluster, or a worker group's template",
)
_FOR_LONE_CLUSTERS = (Place.CLUSTER,), Place.CLUSTER
_OPTIONS = {
    keys.ROLLING_UPDATE: _Option(lambda text: _allowance(text, least=1), *_FOR_WORKERS),
    keys.DISRUPTION_BUDGET: _Option(lambda text: _allowance(text, least=0), *_FOR_WORKERS),
    keys.PROTECT_HEAD: _Option(
        lambda text: _choice(text, "true", "false") == "true",
        _WITH_PODS,
        "the resource that describes the cluster",
    ),
    keys.IDLE_TIMEOUT: _Option(_duration, *_FOR_LONE_CLUSTERS),
    keys.MAX_AGE: _Option(_duration, *_FOR_LONE_CLUSTERS),
    keys.ON_EXPIRY: _Option(lambda text: _choice(text, "suspend", "delete"), *_FOR_LONE_CLUSTERS),
    keys.KEEP_LOG_LINES: _Option(_count, (Place.JOB,), f"{Place.JOB} with a cluster of its own"),
    keys.KEEP_FINISHED_FOR: _Option(_duration, (Place.JOB, Place.SELECTING_JOB), Place.JOB),
    keys.SILENCE_WARNINGS: _Option(_warning_names, (*_WITH_PODS, Place.SELECTING_JOB), "the resource itself"),
}


def _place(subject: Object) -> Place:
    """The cluster of a job or a service bears its owner's options, and is judged as its owner is."""
    if isinstance(subject, RayJob | RayCronJob):
        job = subject.spec if isinstance(subject, RayJob) else subject.spec.job_template
        return Place.SELECTING_JOB if job.cluster_selector else Place.JOB
    kind = subject.labels.get(keys.ORIGIN_KIND) if isinstance(subject, RayCluster) else subject.resource.kind
    return {"RayJob": Place.JOB, "RayService": Place.SERVICE}.get(kind or "", Place.CLUSTER)


def _values(annotations: Mapping[str, str], place: Place) -> dict[str, Any]:
    values = {}
    for key in annotations.keys() & _OPTIONS.keys():
        if place in _OPTIONS[key].places:
            field = key.removeprefix(keys.POLICY_PREFIX).replace("-", "_")
            with suppress(ValueError):
                values[field] = _OPTIONS[key].parse(annotations[key].strip())
    return values


def _faults(
    where: str, labels: Mapping[str, str], annotations: Mapping[str, str], place: Place
) -> Iterator[str]:
    for key in sorted(options_among(labels)):
        yield f"{where}.labels has {key}, which must be an annotation"
    for key in sorted(filter(_meant_as_option, annotations)):
        if fault := _fault(key, annotations[key], place):
            yield f"{where}.annotations: {key} {fault}"


def _meant_as_option(key: str) -> bool:
    """Also an option's name after a mistaken prefix, which would otherwise do nothing in silence."""
    prefix, _, name = key.rpartition("/")
    return key.startswith(keys.POLICY_PREFIX) or (
        "rayreconcile" in prefix and keys.POLICY_PREFIX + name in _OPTIONS
    )


def _fault(key: str, text: str, place: Place) -> str:
    option = _OPTIONS.get(key)
    if option is None:
        names = [each.removeprefix(keys.POLICY_PREFIX) for each in _OPTIONS]
        meant = near_miss(key.rpartition("/")[2], names)
        hint = suggesting(meant and keys.POLICY_PREFIX + meant) or f" (there are {', '.join(names)})"
        return f"is not an option{hint}"
    if place not in option.places:
        return f"has no meaning on {place}: it belongs on {option.home}"
    try:
        option.parse(text.strip())
    except ValueError as expected:
        return f"is {text[:_SHOWN_CHARACTERS]!r}, and must be {expected}"
    return ""
