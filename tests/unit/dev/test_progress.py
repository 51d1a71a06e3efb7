import pytest

from rayreconcile.dev import jobs
from rayreconcile.dev.progress import describe


def pod(phase, state, field="containerStatuses"):
    return {"phase": phase, field: [{"name": "c", "ready": False, "state": state}]}


@pytest.mark.parametrize(
    ("kind", "status", "state", "detail"),
    [
        ("RayCluster", {}, "Pending", "0/0 workers"),
        ("RayJob", {"jobDeploymentStatus": "Failed", "message": "why\nand more"}, "Failed", "why"),
        ("RayService", {"conditions": [{"type": "Ready", "status": "False"}]}, "Pending", ""),
        ("Pod", pod("Pending", {"running": {}}, "initContainerStatuses"), "Pending", "c"),
        ("Pod", pod("Running", {"running": {}}), "Running", "0/1 ready"),
        ("Pod", pod("Running", {"waiting": {"reason": "CrashLoopBackOff"}}), "CrashLoopBackOff", "c"),
        ("Pod", pod("Failed", {"terminated": {"exitCode": 3}}), "Failed", "c exited with 3"),
    ],
)
def test_rows(kind, status, state, detail):
    obj = {"metadata": {"name": "x", "namespace": "default"}, "status": status}
    assert describe(kind, obj) == (kind, "x", state, detail)


@pytest.mark.parametrize(
    ("deployment", "ray", "finished", "succeeded"),
    [
        ("Running", "SUCCEEDED", False, False),
        ("Retrying", "FAILED", False, False),
        ("Complete", "SUCCEEDED", True, True),
        ("Complete", "STOPPED", True, False),
        ("ValidationFailed", "", True, False),
    ],
)
def test_job_outcomes(deployment, ray, finished, succeeded):
    job = {"status": {"jobDeploymentStatus": deployment, "jobStatus": ray}}
    assert (jobs.finished(job), jobs.succeeded(job)) == (finished, succeeded)
