"""RayCronJob: RayJobs on a schedule."""

from copy import deepcopy
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from rayreconcile_api.base import Json, Model, Resource, Time
from rayreconcile_api.v1.common import API_VERSION, Conditions, Int64, Keywords, Mark, RayObject
from rayreconcile_api.v1.job import RayJobSpec

_TEMPLATE_KEYS = ("jobTemplate", "job_template")


class RayCronJobSpec(Model):
    """The job to repeat, and when.

    A schedule is `MINUTE HOUR DAY MONTH WEEKDAY`. Each is a comma list of `*`, `5` or `1-5`, with an optional
    `/step`. Months and weekdays may be names such as `jan` and `sun`, and Sunday is 0. If both the day and
    the weekday are restricted, even by `*/2`, either is enough. The shorthands are `@yearly`, `@monthly`,
    `@weekly`, `@daily`, `@hourly` and `@every`, which counts from the last tick or from creation. A time that
    daylight saving skips starts no job, and one that it repeats starts two.

    A job is named `NAME-MINUTE` after its tick in Unix minutes, or seconds for an interval under a minute. So
    the RayCronJob's name must start with a letter and have at most 36 characters. The labels and annotations
    in `jobTemplate.metadata` win over the RayCronJob's own, and the operator checks them, not the API server.
    A template that has both `spec` and a field of the flat shape is invalid, apart from the defaults that the
    API server adds. In Python, `spec.job_template` is the RayJob's spec in both shapes.
    """

    schedule: Annotated[str, Mark.REQUIRED] = ""
    """Five cron fields, or a shorthand such as `@daily` or `@every 90m`."""
    time_zone: Annotated[str, Keywords(minLength=1)] = ""
    """The IANA name of the zone that the schedule is read in. Absent, the operator's own zone."""
    job_template: Annotated[RayJobSpec, Mark.REQUIRED, Mark.WRAPPABLE] = Field(default_factory=RayJobSpec)
    """The spec of each RayJob. It may also stand under `spec`, beside a `metadata` with the labels and
    annotations of each RayJob."""
    suspend: bool = False
    """Create no more RayJobs. Those that exist carry on."""
    concurrency_policy: Literal["Allow", "Forbid", "Replace"] = "Allow"
    """What a tick does while an earlier RayJob has not ended: start another, wait, or delete that one.
    Absent, `Allow`."""
    starting_deadline_seconds: Annotated[Int64 | None, Keywords(minimum=0)] = None
    """A tick whose RayJob could not be created within this time is skipped. Absent, none is too late."""
    successful_jobs_history_limit: Annotated[int | None, Keywords(minimum=0)] = None
    """How many RayJobs that succeeded are kept. Absent, all are."""
    failed_jobs_history_limit: Annotated[int | None, Keywords(minimum=0)] = None
    """How many RayJobs that failed or were stopped are kept. Absent, all are."""

    _template_wrapper: Json | None = PrivateAttr(None)

    @property
    def template_wrapper(self) -> Json | None:
        """What `jobTemplate` has beside `spec`. None if the template is flat.

        `job_template` is the job's spec in either shape, and is written back in the shape that was read.
        """
        return self._template_wrapper

    @model_validator(mode="wrap")
    @classmethod
    def _unwrap_template(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        for key in _TEMPLATE_KEYS if isinstance(data, dict) else ():
            if isinstance(template := data.get(key), dict) and template.get("spec") is not None:
                spec = validate(data | {key: template["spec"]})
                beside = ((name, value) for name, value in template.items() if name != "spec")
                spec._template_wrapper = {name: value for name, value in beside if value is not None}
                return spec
        return validate(data)

    @model_serializer(mode="wrap")
    def _wrap_template(self, serialize: SerializerFunctionWrapHandler) -> Json:
        fields: Json = serialize(self)
        if self._template_wrapper is not None:
            for key in fields.keys() & _TEMPLATE_KEYS:
                fields[key] = deepcopy(self._template_wrapper) | {"spec": fields[key]}
        return fields


class JobReference(Model):
    """Names one RayJob."""

    api_version: str = ""
    """Its API version."""
    kind: str = ""
    """Its kind."""
    namespace: str = ""
    """Its namespace."""
    name: str = ""
    """Its name."""
    uid: str = ""
    """Its UID."""


class RayCronJobStatus(Model):
    """How far the schedule has been followed. KubeRay's CRD has `lastScheduleTime` alone."""

    last_schedule_time: Time | None = None
    """The scheduled time of the latest RayJob."""
    last_successful_time: Time | None = None
    """When a RayJob last ended with success."""
    active: Annotated[tuple[JobReference, ...], Keywords(**{"x-kubernetes-list-type": "atomic"})] = ()
    """The RayJobs that have not ended, the oldest first."""
    conditions: Conditions = ()
    """`Ready`, `Reconciling` and `Stalled`."""
    observed_generation: Annotated[Int64, Mark.DEFAULTED] = 0
    """The `metadata.generation` that this status describes."""


class RayCronJob(RayObject):
    """Creates a RayJob at each time of a schedule."""

    resource = Resource(API_VERSION, "RayCronJob", "raycronjobs")
    kind: Literal["RayCronJob"] = "RayCronJob"
    spec: RayCronJobSpec = Field(default_factory=RayCronJobSpec)
    """The schedule and its job."""
    status: RayCronJobStatus = Field(default_factory=RayCronJobStatus)
    """The schedule as last seen."""
