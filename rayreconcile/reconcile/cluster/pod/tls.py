"""Makes a pod use the cluster's certificates."""

from rayreconcile.reconcile.containers import (
    from_fields,
    literals,
    mount,
    offer,
    python,
    shell,
    size_for_init,
)
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster

VOLUME = "ray-tls"
DIRECTORY = "/etc/ray/tls"
VARIABLES = {
    "RAY_USE_TLS": "1",
    "RAY_TLS_SERVER_CERT": f"{DIRECTORY}/tls.crt",
    "RAY_TLS_SERVER_KEY": f"{DIRECTORY}/tls.key",
    "RAY_TLS_CA_CERT": f"{DIRECTORY}/ca.crt",
}
WAITER = "wait-for-tls-ip-san"

# Python's own library cannot parse a certificate, but DER has one way to write an address among its names:
# the tag 0x87, the length, and the bytes. The first certificate of the chain is the pod's.
_WAIT_FOR_ADDRESS = f"""\
import base64, ipaddress, os, pathlib, time

address = ipaddress.ip_address(os.environ["POD_IP"])
name = bytes([0x87, len(address.packed)]) + address.packed
chain = pathlib.Path("{DIRECTORY}/tls.crt")
while name not in base64.b64decode(chain.read_text().split("-----")[2]):
    print("Waiting for a certificate that lists", address, flush=True)
    time.sleep(2)
print("The certificate lists", address)
"""


def enabled(cluster: RayCluster) -> bool:
    return cluster.spec.tls_options is not None and cluster.spec.tls_options.enabled


def secret_name(cluster: RayCluster, node_type: str) -> str:
    return f"ray-{node_type}-secret-{cluster.name}"


def secure(pod_spec: Json, container: Json, cluster: RayCluster, *, is_head: bool) -> None:
    """For a container that talks to Ray over gRPC."""
    if enabled(cluster):
        offer(container, "env", literals(**VARIABLES))
        _mount_certificate(pod_spec, container, cluster, is_head=is_head)


def await_certificate(pod_spec: Json, cluster: RayCluster, settings: Settings, *, is_head: bool) -> None:
    inits = pod_spec.get("initContainers", [])
    if enabled(cluster) and all(each["name"] != WAITER for each in inits):
        waiter = _waiter(pod_spec["containers"][0], settings)
        _mount_certificate(pod_spec, waiter, cluster, is_head=is_head)
        pod_spec["initContainers"] = [waiter, *inits]


def without_waiter(pod_spec: Json) -> Json:
    """For a pod that is no Ray node, and whose address no certificate will list."""
    inits = [each for each in pod_spec.get("initContainers", ()) if each["name"] != WAITER]
    others = {field: value for field, value in pod_spec.items() if field != "initContainers"}
    return others | ({"initContainers": inits} if inits else {})


def _mount_certificate(pod_spec: Json, container: Json, cluster: RayCluster, *, is_head: bool) -> None:
    volume = {"name": VOLUME, "secret": {"secretName": secret_name(cluster, "head" if is_head else "worker")}}
    mount(pod_spec, container, volume, DIRECTORY, readOnly=True)


def _waiter(ray: Json, settings: Settings) -> Json:
    """Nodes dial each other by address, and Ray keeps the certificate that it finds when it starts."""
    return {
        "name": WAITER,
        **{field: ray[field] for field in ("image", "imagePullPolicy", "securityContext") if field in ray},
        "command": shell(settings),
        "args": [python(_WAIT_FOR_ADDRESS)],
        "env": from_fields(POD_IP="status.podIP"),
        "resources": size_for_init(ray),
    }
