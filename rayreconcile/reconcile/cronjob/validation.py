"""The rules that a RayCronJob must meet, beyond those of its schema."""

from collections.abc import Iterator
from datetime import UTC

from pydantic.alias_generators import to_camel

from rayreconcile.reconcile.cronjob.schedule import parse_schedule, time_zone
from rayreconcile.reconcile.job.validation import spec_faults
from rayreconcile.reconcile.policy import option_faults
from rayreconcile.reconcile.problems import Problem, is_label, name_faults, problem
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.base import Json
from rayreconcile_api.meta import ObjectMeta
from rayreconcile_api.v1 import RayCronJob, RayJob, RayJobSpec

LONGEST_NAME = 36

_SOME_MINUTE = 30_000_000
"""Ends the name of a job, whose length decides how much of a group's name its pods get."""
_COUNTS = ("starting_deadline_seconds", "successful_jobs_history_limit", "failed_jobs_history_limit")
_MARKS = ("labels", "annotations")
_IGNORED_METADATA = ("name", "namespace", "finalizers", "creationTimestamp")
"""A CronJob's template accepts these too, and makes no use of them."""


def validate_cronjob(cronjob: RayCronJob, settings: Settings = DEFAULTS) -> Problem | None:
    """KubeRay has one reason for all faults of this kind, those of the name included."""
    return problem(cronjob, metadata=(), spec=_faults(cronjob, settings))


def _faults(cronjob: RayCronJob, settings: Settings) -> Iterator[str]:
    yield from name_faults(cronjob.name, longest=LONGEST_NAME)
    yield from option_faults(cronjob)
    try:
        parse_schedule(cronjob.spec.schedule, UTC)
    except ValueError as error:
        yield f"schedule: {error}"
    try:
        time_zone(cronjob.spec.time_zone, UTC)
    except ValueError as error:
        yield f"timeZone: {error}"
    for field in _COUNTS:
        if (getattr(cronjob.spec, field) or 0) < 0:
            yield f"{to_camel(field)} must not be negative"
    wrapper = cronjob.spec.template_wrapper
    yield from (faults := list(_wrapper_faults(wrapper or {})))
    stated = {} if faults else (wrapper or {}).get("metadata", {})
    marks = {field: stated.get(field) or {} for field in _MARKS}
    metadata = ObjectMeta.model_validate({"name": f"{cronjob.name}-{_SOME_MINUTE}", **marks})
    job = RayJob(metadata=metadata, spec=cronjob.spec.job_template)
    yield from (f"jobTemplate.{fault}" for fault in option_faults(job))
    where = "jobTemplate" if wrapper is None else "jobTemplate.spec"
    yield from (f"{where}: {fault}" for fault in spec_faults(job, settings))


def _wrapper_faults(wrapper: Json) -> Iterator[str]:
    """The CRD has to admit both shapes of `jobTemplate` at once, so it cannot check these."""
    # The API server adds the defaults of the flat shape to the other as well.
    defaults = RayJobSpec().model_dump(by_alias=True) if wrapper else {}
    for field, value in wrapper.items():
        if field != "metadata" and value != defaults.get(field):
            yield f"jobTemplate.{field} belongs under jobTemplate.spec, since the template has a spec"
    metadata = wrapper.get("metadata", {})
    if not isinstance(metadata, dict):
        yield "jobTemplate.metadata must be a mapping"
        return
    for field, marks in metadata.items():
        if field in _MARKS:
            yield from _mark_faults(field, {} if marks is None else marks)
        elif field not in _IGNORED_METADATA:
            yield (
                f"jobTemplate.metadata.{field} is neither labels nor annotations. "
                "The metadata that Ray stores belongs under jobTemplate.spec.metadata"
            )


def _mark_faults(field: str, marks: object) -> Iterator[str]:
    where = f"jobTemplate.metadata.{field}"
    if not isinstance(marks, dict):
        yield f"{where} must be a mapping"
        return
    for key, value in marks.items():
        if not isinstance(value, str):
            yield f"{where}: the value of {key} must be a string; put it in quotes"
        elif field == "labels" and not is_label(key, value):
            yield f"{where}: {key}={value} is not a valid Kubernetes label"
        elif not is_label(key.lower(), ""):
            yield f"{where}: {key} is not a valid key"
