"""What a kubelet and the scheduler write to the API server."""

from rayreconcile.control_plane.api import Api, Object
from rayreconcile.simulator.kubelet import timestamp


def register_node(
    api: Api,
    name: str,
    address: str,
    port: int = 0,
    *,
    labels: dict[str, str] | None = None,
    capacity: dict[str, str] | None = None,
) -> None:
    api.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels or {}}})
    status = {
        "addresses": [{"type": "InternalIP", "address": address}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        "capacity": capacity,
        "allocatable": capacity,
    }
    api.patch("Node", name, None, {"status": status}, subresource="status")
    send_heartbeat(api, name)


def send_heartbeat(api: Api, node: str) -> None:
    ready = {"type": "Ready", "status": "True", "reason": "KubeletReady", "lastHeartbeatTime": timestamp()}
    api.patch("Node", node, None, {"status": {"conditions": [ready]}}, subresource="status")


def bind(api: Api, pod: Object, node: str) -> None:
    name, namespace, uid = _identity(pod)
    binding = {"metadata": {"name": name, "uid": uid}, "target": {"kind": "Node", "name": node}}
    api.request("POST", api.path("Pod", name, namespace, "binding"), binding)


def write_status(api: Api, pod: Object, status: Object) -> Object:
    """Conditions of other types, such as DisruptionTarget, stay."""
    name, namespace, uid = _identity(pod)
    conditions = [{"reason": None, "message": None} | each for each in status.get("conditions", [])]
    # These would be merged too, and a pod may not have two addresses of one family.
    addresses = {
        key: [*status[key], {"$patch": "replace"}] for key in ("podIPs", "hostIPs") if status.get(key)
    }
    # The UID keeps a late write away from a newer pod of the same name.
    patch = {"metadata": {"uid": uid}, "status": status | addresses | {"conditions": conditions}}
    path = api.path("Pod", name, namespace, "status")
    written: Object = api.request("PATCH", path, patch, content_type="application/strategic-merge-patch+json")
    return written


def confirm_deletion(api: Api, pod: Object) -> None:
    name, namespace, uid = _identity(pod)
    api.delete("Pod", name, namespace, gracePeriodSeconds=0, preconditions={"uid": uid})


def _identity(pod: Object) -> tuple[str, str, str]:
    metadata = pod["metadata"]
    return metadata["name"], metadata["namespace"], metadata["uid"]
