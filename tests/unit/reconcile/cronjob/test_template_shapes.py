"""`jobTemplate` as the job's spec itself, and as `{metadata, spec}`."""

import json
from datetime import timedelta

import pytest

from rayreconcile import FeatureGates, RayCronJob, RayCronJobSpec, RayJob, RayJobSpec, Settings
from rayreconcile.crds.admission import conformed
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.testing import Simulator
from tests.support.jobs import nightly_manifest

GATED = Settings(gates=FeatureGates(ray_cron_job=True))
JOB = nightly_manifest("")["spec"]["jobTemplate"] | {"metadata": {"labels": "for Ray"}}
MARKS = {"labels": {"team": "b"}, "annotations": {"note": "any text"}}
SHAPES = {"flat": JOB, "wrapped": {"spec": JOB}, "with metadata": {"metadata": MARKS, "spec": JOB}}
each_shape = pytest.mark.parametrize("template", SHAPES.values(), ids=SHAPES)


def nightly(template, **fields):
    return nightly_manifest("@hourly", jobTemplate=template, **fields)


def first_job(manifest):
    """From the cron job as the API server stores it, with defaults."""
    admitted, faults = conformed(manifest)
    assert faults == []
    world = Simulator(GATED)
    world.apply(admitted)
    world.advance(timedelta(hours=1))
    [job] = world.all(RayJob)
    return job


@each_shape
def test_a_model_has_the_jobs_spec_and_writes_back_the_shape_that_it_read(template):
    manifest = nightly(template)
    for cronjob in (
        RayCronJob.model_validate(manifest),
        RayCronJob.model_validate_json(json.dumps(manifest)),
    ):
        assert cronjob.spec.job_template == RayJobSpec.model_validate(JOB)
        assert cronjob.to_wire() == manifest
        assert RayCronJob.model_validate(cronjob.model_dump(exclude_unset=True)) == cronjob
        assert RayCronJob(metadata=cronjob.metadata, spec=cronjob.spec).to_wire() == manifest


def test_a_program_that_edits_the_jobs_spec_keeps_the_metadata():
    spec = RayCronJobSpec(schedule="@daily", job_template=SHAPES["with metadata"])
    edited = spec.model_copy(update={"job_template": RayJobSpec(entrypoint="true")})
    assert edited.to_wire()["jobTemplate"] == {"metadata": MARKS, "spec": {"entrypoint": "true"}}


@each_shape
def test_every_shape_starts_the_same_job(template):
    job = first_job(nightly(template))
    assert (job.spec, job.status.job_deployment_status) == (first_job(nightly(JOB)).spec, "Running")
    assert job.spec.metadata == {"labels": "for Ray"}


def test_the_templates_marks_win_over_the_cron_jobs_and_ours_over_both():
    lines = "policy.rayreconcile/keep-log-lines"
    own = {"labels": {"team": "a", "floor": "2"}, "annotations": {lines: "1"}}
    stated = {
        "name": "ignored",
        "labels": {"team": "b", "ray.io/cronjob-name": "other"},
        "annotations": {lines: "2", "ray.io/cronjob-scheduled-timestamp": "never"},
    }
    job = first_job(nightly({"metadata": stated, "spec": JOB}, metadata=own))
    assert (job.name, job.labels) == (
        "nightly-31557660",
        {"team": "b", "floor": "2", "ray.io/cronjob-name": "nightly"},
    )
    assert {
        lines: "2",
        "ray.io/cronjob-scheduled-timestamp": "2030-01-01T01:00:00Z",
    }.items() <= job.annotations.items()


@pytest.mark.parametrize("metadata", [None, {}, {"labels": None, "creationTimestamp": None}])
def test_empty_keys_mean_nothing(metadata):
    cronjob = RayCronJob.model_validate(nightly({"metadata": metadata, "spec": JOB}))
    assert validate_cronjob(cronjob, GATED) is None


FAULTS = {
    "both shapes at once": ({"entrypoint": "true"}, "jobTemplate.entrypoint belongs under jobTemplate.spec"),
    "a default that was changed": ({"backoffLimit": 2}, "jobTemplate.backoffLimit belongs under"),
    "Ray's metadata": ({"metadata": {"owner": "a"}}, "belongs under jobTemplate.spec.metadata"),
    "metadata as text": ({"metadata": "a"}, "jobTemplate.metadata must be a mapping"),
    "labels as a list": ({"metadata": {"labels": ["a"]}}, "jobTemplate.metadata.labels must be a mapping"),
    "a number": ({"metadata": {"labels": {"floor": 2}}}, "the value of floor must be a string"),
    "a bad label": ({"metadata": {"labels": {"a": "b c"}}}, "a=b c is not a valid Kubernetes label"),
    "a bad key": ({"metadata": {"annotations": {"a b": ""}}}, "a b is not a valid key"),
    "a bad option": (
        {"metadata": {"annotations": {"policy.rayreconcile/keep-log-lines": "all"}}},
        "jobTemplate.metadata.annotations: policy.rayreconcile/keep-log-lines",
    ),
    "a fault of the job": ({"spec": {"entrypoint": "true"}}, "jobTemplate.spec: rayClusterSpec or"),
}


@pytest.mark.parametrize(("fields", "words"), FAULTS.values(), ids=FAULTS)
def test_what_the_crd_cannot_check_is_invalid(fields, words):
    [fault] = validate_cronjob(RayCronJob.model_validate(nightly({"spec": JOB} | fields)), GATED).faults
    assert words in fault


@pytest.mark.parametrize(
    ("template", "words"),
    [
        (JOB | {"metadata": MARKS}, "jobTemplate.metadata.labels"),
        ({"spec": JOB | {"backoffLimit": "x"}}, "backoffLimit"),
    ],
)
def test_a_template_that_does_not_fit_is_still_read_as_invalid(template, words):
    assert words in validate_cronjob(RayCronJob.salvage(nightly(template)), GATED).message
