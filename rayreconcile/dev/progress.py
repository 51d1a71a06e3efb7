"""One row for each Ray resource, each pod and each Warning event."""

from collections.abc import Iterable
from typing import NamedTuple

from rayreconcile.control_plane.api import Object

KINDS = ("RayCronJob", "RayService", "RayJob", "RayCluster", "Pod")


class Row(NamedTuple):
    kind: str
    name: str
    state: str
    detail: str = ""


def display_name(obj: Object) -> str:
    """A name, with its namespace unless that is the default one."""
    return f"{obj['metadata']['namespace']}/{obj['metadata']['name']}".removeprefix("default/")


def describe(kind: str, obj: Object) -> Row:
    status = obj.get("status", {})
    match kind:
        case _ if "deletionTimestamp" in obj["metadata"]:
            state, detail = "Terminating", ""
        case "Pod":
            state, detail = _pod(status)
        case "RayCluster":
            workers = (
                f"{status.get('readyWorkerReplicas', 0)}/{status.get('desiredWorkerReplicas', 0)} workers"
            )
            state, detail = status.get("state", "").capitalize(), _join([workers, status.get("reason")])
        case "RayJob":
            state = status.get("jobDeploymentStatus", "")
            detail = _join([status.get("jobStatus"), status.get("message", "").partition("\n")[0]])
        case "RayService":
            true = [each["type"] for each in status.get("conditions", []) if each["status"] == "True"]
            state, detail = status.get("serviceStatus", ""), _join(true)
        case _:
            state, detail = (
                "Suspended" if obj["spec"].get("suspend") else "Scheduled",
                obj["spec"]["schedule"],
            )
    return Row(kind, display_name(obj), state or "Pending", detail)


def warning(event: Object) -> str | None:
    about = event["involvedObject"]
    # The endpoint controllers warn of races that they then settle by themselves.
    if event.get("type") != "Warning" or about.get("kind") not in (*KINDS, "Job"):
        return None
    return f"Warning: {about.get('kind')} {about.get('name')}: {event.get('message')}"


def _pod(status: Object) -> tuple[str, str]:
    inits, mains = status.get("initContainerStatuses", []), status.get("containerStatuses", [])
    for container in [*inits, *mains]:
        waiting, ended = container["state"].get("waiting", {}), container["state"].get("terminated", {})
        if waiting.get("reason", "PodInitializing") != "PodInitializing":
            return waiting["reason"], _join([container["name"], waiting.get("message")])
        if ended.get("exitCode"):
            return status["phase"], f"{container['name']} exited with {ended['exitCode']}"
    if status["phase"] == "Pending":
        return "Pending", _join(each["name"] for each in inits if "running" in each["state"])
    if status["phase"] == "Running":
        return "Running", f"{sum(each['ready'] for each in mains)}/{len(mains)} ready"
    return status["phase"], ""


def _join(parts: Iterable[str | None]) -> str:
    return ", ".join(filter(None, parts))
