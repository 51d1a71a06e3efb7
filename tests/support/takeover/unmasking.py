"""Turns a recorded case back into the objects that KubeRay had stored."""

import json
from datetime import UTC, datetime

from rayreconcile.manifests import load_yaml_documents
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import timestamp

RECORDED_AT = datetime(2030, 1, 1, tzinfo=UTC)
_THEN = timestamp(RECORDED_AT)
_GROUP_DEFAULTS = {"replicas": 0, "minReplicas": 0, "maxReplicas": 2**31 - 1, "numOfHosts": 1, "priority": 0}


def unmask(case) -> tuple[list[dict], dict]:
    """The objects, and what Ray held, as `Restored` takes them."""
    parent = _with_defaults(case["input"])
    text = json.dumps(case["made"]).replace("-XXXXX", "-bcdfg").replace("-XXX", "-bcd")
    text = text.replace('version": "MASKED"', 'version": "v1.7.0"').replace("-UID", "-01234567")
    objects = [_identified(each, parent, number) for number, each in enumerate(json.loads(text))]
    uids = {(each["kind"], each["metadata"]["name"]): each["metadata"]["uid"] for each in objects}
    for each in objects:
        for owner in each["metadata"].get("ownerReferences", ()):
            owner["uid"] = uids[owner["kind"], owner["name"]]
    cluster = next((each["metadata"]["name"] for each in objects if each["kind"] == "RayCluster"), "")
    objects = [_filled_in(each, parent, cluster) for each in objects]
    return objects, {cluster: _held_by_ray(next(each for each in objects if each["kind"] == parent["kind"]))}


def _with_defaults(node):
    if not isinstance(node, dict):
        return node
    groups = {"workerGroupSpecs": [_GROUP_DEFAULTS | each for each in node.get("workerGroupSpecs") or ()]}
    return {key: groups.get(key, _with_defaults(value)) for key, value in node.items()}


def _identified(manifest, parent, number):
    metadata = manifest["metadata"]
    own = manifest["kind"] == parent["kind"]
    identity = {
        "name": metadata.get("name") or f"{metadata['generateName']}{number:05}",
        "namespace": parent["metadata"]["namespace"],
        "uid": "01234567-parent" if own else f"uid-{number}",
        "generation": 1,
        "creationTimestamp": _THEN,
    }
    return manifest | {"metadata": metadata | identity}


def _filled_in(manifest, parent, cluster):
    """A recording leaves out the specs of Ray's kinds, pods' status, and most of any other status."""
    spec, status = parent["spec"], dict(manifest.get("status", {}))
    since = {"status": "True", "message": "", "lastTransitionTime": _THEN}
    status["conditions"] = [
        {"type": each, "reason": each, **since} for each in status.pop("trueConditions", ())
    ]
    match manifest["kind"]:
        case "RayCluster":
            spec = spec.get("rayClusterSpec") or spec.get("rayClusterConfig") or spec
        case "RayJob":
            running = status.get("jobDeploymentStatus") == "Running"
            status |= {"startTime": _THEN} | ({"jobStatus": "RUNNING"} if running else {})
        case "RayService":
            status |= {"observedGeneration": 1, "activeServiceStatus": _active(spec, cluster)}
        case "Pod":
            # The recordings had no proxy on a custom port. The simulator has one on every head.
            proxied = parent["kind"] == "RayService" and not spec.get("excludeHeadPodFromServeSvc")
            labels = {"ray.io/serve": "true"} if proxied else {}
            return merged(manifest, {"metadata": {"labels": labels}, "status": {"phase": "Pending"}})
        case "Service" if manifest["spec"]["type"] != "ClusterIP":
            ports = [each | {"nodePort": 31000 + n} for n, each in enumerate(manifest["spec"]["ports"])]
            return merged(manifest, {"spec": {"ports": ports}})
        case "Secret":
            return manifest | {"data": dict.fromkeys(manifest["data"], "c2VjcmV0")}
        case _:
            return _unscripted(manifest)
    return manifest | {"spec": spec, "status": status}


def _unscripted(manifest):
    return json.loads(json.dumps(manifest).replace('"SCRIPT"', '["script"]'))


def _is_incremental(spec):
    return spec.get("upgradeStrategy", {}).get("type") == "NewClusterWithIncrementalUpgrade"


def _active(spec, cluster):
    shares = {"targetCapacity": 100, "trafficRoutedPercent": 100} if _is_incremental(spec) else {}
    return {"rayClusterName": cluster, **shares}


def _held_by_ray(parent):
    spec, status = parent["spec"], parent["status"]
    if parent["kind"] == "RayService":
        (config,) = load_yaml_documents(spec["serveConfigV2"])
        return {"serve": config | ({"target_capacity": 100} if _is_incremental(spec) else {})}
    if job_status := status.get("jobStatus"):
        return {"jobs": {status["jobId"]: {"submission_id": status["jobId"], "status": job_status}}}
    return {}
