"""RayCronJob: RayJobs on a schedule."""

from typing import Annotated, Literal

from pydantic import Field

from rayreconcile_api.base import Model, Resource, Time
from rayreconcile_api.v1.common import API_VERSION, Keywords, Mark, RayObject
from rayreconcile_api.v1.job import RayJobSpec


class RayCronJobSpec(Model):
    """The job to repeat, and when."""

    schedule: Annotated[str, Mark.REQUIRED] = ""
    """Five cron fields, or a shorthand such as `@daily` or `@every 90m`."""
    time_zone: Annotated[str, Keywords(minLength=1)] = ""
    """The IANA name of the zone that the schedule is read in. Absent, the operator's own zone."""
    job_template: Annotated[RayJobSpec, Mark.REQUIRED] = Field(default_factory=RayJobSpec)
    """The spec of each RayJob."""
    suspend: bool = False
    """Create no more RayJobs. Those that exist carry on."""


class RayCronJobStatus(Model):
    """How far the schedule has been followed."""

    last_schedule_time: Time | None = None
    """The scheduled time of the latest RayJob."""


class RayCronJob(RayObject):
    """Creates a RayJob at each time of a schedule."""

    resource = Resource(API_VERSION, "RayCronJob", "raycronjobs")
    kind: Literal["RayCronJob"] = "RayCronJob"
    spec: RayCronJobSpec = Field(default_factory=RayCronJobSpec)
    """The schedule and its job."""
    status: RayCronJobStatus = Field(default_factory=RayCronJobStatus)
    """The schedule as last seen."""
