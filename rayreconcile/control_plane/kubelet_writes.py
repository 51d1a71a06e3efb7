"""What a kubelet and the scheduler write to the API server."""

from rayreconcile.control_plane.api import Api, Object


def register_node(api: Api, name: str, address: str, port: int = 0) -> None:
    api.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}})
    status = {
        "addresses": [{"type": "InternalIP", "address": address}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}],
    }
    api.patch("Node", name, None, {"status": status}, subresource="status")


def bind(api: Api, pod: Object, node: str) -> None:
    name, namespace, uid = _identity(pod)
    binding = {"metadata": {"name": name, "uid": uid}, "target": {"kind": "Node", "name": node}}
    api.request("POST", api.path("Pod", name, namespace, "binding"), binding)


def write_status(api: Api, pod: Object, status: Object) -> Object:
    name, namespace, uid = _identity(pod)
    # The test keeps a late write away from a newer pod of the same name.
    patch: list[Object] = [{"op": "test", "path": "/metadata/uid", "value": uid}]
    patch += [{"op": "add", "path": f"/status/{key}", "value": value} for key, value in status.items()]
    return api.patch("Pod", name, namespace, patch, subresource="status")


def confirm_deletion(api: Api, pod: Object) -> None:
    name, namespace, uid = _identity(pod)
    api.delete("Pod", name, namespace, gracePeriodSeconds=0, preconditions={"uid": uid})


def _identity(pod: Object) -> tuple[str, str, str]:
    metadata = pod["metadata"]
    return metadata["name"], metadata["namespace"], metadata["uid"]
