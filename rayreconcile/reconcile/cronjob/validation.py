"""The rules that a RayCronJob must meet, beyond those of its schema."""

from collections.abc import Iterator
from datetime import UTC

from rayreconcile.reconcile.cronjob.schedule import parse_schedule, time_zone
from rayreconcile.reconcile.job.validation import spec_faults
from rayreconcile.reconcile.policy import option_faults
from rayreconcile.reconcile.problems import Problem, name_faults, problem
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.meta import ObjectMeta
from rayreconcile_api.v1 import RayCronJob, RayJob

LONGEST_NAME = 36

_SOME_MINUTE = 30_000_000
"""Ends the name of a job, whose length decides how much of a group's name its pods get."""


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
    job = RayJob(metadata=ObjectMeta(name=f"{cronjob.name}-{_SOME_MINUTE}"), spec=cronjob.spec.job_template)
    yield from (f"jobTemplate: {fault}" for fault in spec_faults(job, settings))
