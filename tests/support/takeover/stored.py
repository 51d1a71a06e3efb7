"""Reads what `record` wrote, and puts it into a real API server."""

import json
from datetime import datetime
from pathlib import Path

from rayreconcile.runtime.requests import merged
from rayreconcile.testing.waiting import eventually
from tests.support.serve import serve_of

STORED = Path(__file__).parents[2] / "unit/takeover/stored"
_SET_BY_SERVER = ("uid", "resourceVersion", "generation", "creationTimestamp")


def read_stored(name: str, namespace: str = "fleet") -> tuple[list[dict], dict, datetime]:
    """The objects, with owners first; what each cluster's Ray held; and the time."""
    world, *objects = map(json.loads, (STORED / f"{name}.jsonl").read_text().splitlines())
    objects = [each for each in objects if each["metadata"]["namespace"] == namespace]
    names = {each["metadata"]["name"] for each in objects if each["kind"] == "RayCluster"}
    ray = {cluster: held for cluster, held in world["ray"].items() if cluster in names}
    return objects, ray, datetime.fromisoformat(world["now"])


def load_stored(name: str, fleet) -> None:
    """The node runs the pods anew, and Kubernetes makes those of Jobs."""
    objects, ray, _ = read_stored(name)
    uids = {}
    for each in objects:
        owners = each["metadata"].get("ownerReferences", [])
        if "Job" in [owner["kind"] for owner in owners]:
            continue
        metadata = dict.fromkeys(_SET_BY_SERVER) | {
            "ownerReferences": [owner | {"uid": uids[owner["uid"]]} for owner in owners]
        }
        made = fleet.api.create(merged(_unallocated(each), {"metadata": metadata, "status": None}))
        uids[each["metadata"]["uid"]] = made["metadata"]["uid"]
        if each["kind"].startswith("Ray"):
            fleet.patch_status(each["kind"], made["metadata"]["name"], _status(each))
        elif each["kind"] == "Job" and each["status"].get("succeeded"):
            _complete(fleet, made["metadata"]["name"])
    for cluster, held in ray.items():
        head = eventually(lambda cluster=cluster: fleet.dashboards.head(fleet.namespace, cluster))
        head.jobs, serve_of(head).config = held["jobs"], held["serve"]
        serve_of(head).status = held["serveStatus"]
    fleet.accept_routes()


def _complete(fleet, job):
    def pods():
        listed = fleet.api.list("Pod", fleet.namespace, f"job-name={job}")
        return [pod for pod in listed if pod["status"]["phase"] == "Running"]

    fleet.node.finish(*eventually(pods))
    eventually(lambda: fleet.api.get("Job", job, fleet.namespace)["status"].get("completionTime"))


def _unallocated(manifest):
    if manifest["kind"] == "Service" and manifest["spec"]["clusterIP"] != "None":
        return merged(manifest, {"spec": {"clusterIP": None, "clusterIPs": None}})
    if manifest["kind"] == "Job":
        labels = dict.fromkeys(["controller-uid", "batch.kubernetes.io/controller-uid"])
        return merged(manifest, {"spec": {"selector": None, "template": {"metadata": {"labels": labels}}}})
    return manifest


def _status(manifest):
    """Generations start again at 1."""
    status = manifest["status"]
    if "observedGeneration" not in status:
        return status
    return status | {
        "observedGeneration": int(status["observedGeneration"] == manifest["metadata"]["generation"])
    }
