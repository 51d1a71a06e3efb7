"""The outcome and the output of RayJobs."""

from rayreconcile.control_plane.api import Api, ApiError, KubectlError, Object
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.kept_log import DATA_KEY, kept_log_name

_FINISHED = ("Complete", "Failed", "ValidationFailed")


def finished(job: Object) -> bool:
    return job.get("status", {}).get("jobDeploymentStatus") in _FINISHED


def succeeded(job: Object) -> bool:
    """A job that was stopped is Complete too."""
    status = job.get("status", {})
    return (status.get("jobDeploymentStatus"), status.get("jobStatus")) == ("Complete", "SUCCEEDED")


def output(api: Api, job: Object) -> str:
    """The submitter's log, which outlives the cluster, or failing that Ray's, or the kept lines."""
    namespace, status = job["metadata"]["namespace"], job["status"]
    submitters = api.list("Pod", namespace, f"{keys.JOB_NAME}={job['metadata']['name']}")
    heads = api.list(
        "Pod", namespace, f"{keys.NODE_TYPE}=head,{keys.CLUSTER}={status.get('rayClusterName', '')}"
    )
    try:
        if submitters:
            last = max(submitters, key=lambda pod: pod["metadata"]["creationTimestamp"])
            return _log(api, last, last["spec"]["containers"][0]["name"])
        if heads and status.get("jobId"):
            return _ask_ray(api, heads[0], status["jobId"])
    except (ApiError, KubectlError) as error:
        return f"(The output cannot be read: {error})"
    if kept := api.get("ConfigMap", kept_log_name(status.get("rayClusterName", "")), namespace):
        return str(kept["data"][DATA_KEY])
    return "(No pod is left to read the output from.)"


def _log(api: Api, pod: Object, container: str) -> str:
    path = api.path("Pod", pod["metadata"]["name"], pod["metadata"]["namespace"], "log")
    return str(api.request("GET", f"{path}?container={container}"))


def _ask_ray(api: Api, head: Object, job_id: str) -> str:
    # From inside the head, whose environment has the token if there is one.
    name, namespace = head["metadata"]["name"], head["metadata"]["namespace"]
    container = head["spec"]["containers"][0]["name"]
    return api.kubectl(
        "exec", name, "-n", namespace, "-c", container, "--", "ray", "job", "logs", "--", job_id
    )
