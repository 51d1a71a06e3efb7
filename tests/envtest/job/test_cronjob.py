"""CronJob's fields, and both shapes of `jobTemplate`, on the real API server."""

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.jobs import nightly_manifest
from tests.support.live_job import LiveJob

JOB = nightly_manifest("")["spec"]["jobTemplate"] | {"metadata": {"labels": "for Ray"}}
WRAPPED = {"metadata": {"labels": {"team": "b"}, "annotations": {"note": "kept"}}, "spec": JOB}


def test_overlap_history_and_a_change_of_shape(api, namespace, operator, dashboards):
    operator("--feature-gates=RayCronJob=true", env=dashboards.env)

    def apply(schedule="@every 1s", **spec):
        api.apply(nightly_manifest(schedule, **{"jobTemplate": JOB} | spec), namespace)

    def status():
        return api.get("RayCronJob", "nightly", namespace)["status"]

    def jobs():
        return {each["metadata"]["name"]: each for each in api.list("RayJob", namespace)}

    def active(but_not=None):
        [name] = eventually(
            lambda: [each["name"] for each in status().get("active", ()) if each["name"] != but_not]
        )
        return LiveJob(api, namespace, dashboards, name, patience=120)

    limits = {"concurrencyPolicy": "Forbid", "successfulJobsHistoryLimit": 0}
    apply(**limits)
    first = active()
    head = first.run()
    apply(**limits, jobTemplate=WRAPPED)
    consistently(lambda: list(jobs()) == [first.name], seconds=1.5)
    flat = first.get()

    head.finish("tally-1")
    second = active(but_not=first.name)
    eventually(lambda: list(jobs()) == [second.name])
    assert status()["lastSuccessfulTime"]
    made = second.get()
    assert (made["spec"], made["spec"]["metadata"]) == (flat["spec"], {"labels": "for Ray"})
    assert (made["metadata"]["labels"]["team"], made["metadata"]["annotations"]["note"]) == ("b", "kept")

    apply(concurrencyPolicy="Replace")
    eventually(lambda: second.get() is None)
    api.delete("RayCronJob", "nightly", namespace)
    eventually(lambda: not jobs())


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"concurrencyPolicy": "forbid"}, "Unsupported value"),
        ({"failedJobsHistoryLimit": -1}, "greater than or equal to 0"),
        ({"jobTemplate": {"spec": JOB | {"backoffLimit": "two"}}}, "jobTemplate.spec.backoffLimit"),
    ],
)
def test_the_crd_refuses(api, namespace, spec, words):
    with pytest.raises(ApiError, match=f"422.*{words}"):
        api.create(nightly_manifest("@daily", **spec), namespace)
