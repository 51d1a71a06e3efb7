"""Makes a pod use the cluster's certificates."""

from rayreconcile.reconcile.containers import fixed_size, from_fields, literals, mount, offer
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

# `-checkip` compares addresses, where a search of the text would trip over the spellings of IPv6.
_WAIT_FOR_ADDRESS = f"""\
if ! command -v openssl >/dev/null; then
  echo "tlsOptions needs openssl in the Ray image" >&2
  exit 1
fi
until openssl x509 -in {DIRECTORY}/tls.crt -noout -checkip "$POD_IP" | grep -q "does match"; do
  echo "Waiting for a certificate that lists $POD_IP"
  sleep 5
done
echo "The certificate lists $POD_IP"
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


def await_certificate(pod_spec: Json, cluster: RayCluster, *, is_head: bool) -> None:
    inits = pod_spec.get("initContainers", [])
    if enabled(cluster) and all(each["name"] != WAITER for each in inits):
        waiter = _waiter(pod_spec["containers"][0])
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


def _waiter(ray: Json) -> Json:
    """Nodes dial each other by address, and Ray keeps the certificate that it finds when it starts."""
    return {
        "name": WAITER,
        **{field: ray[field] for field in ("image", "imagePullPolicy", "securityContext") if field in ray},
        "command": ["sh", "-c"],
        "args": [_WAIT_FOR_ADDRESS],
        "env": from_fields(POD_IP="status.podIP"),
        "resources": fixed_size(cpu="50m", memory="64Mi"),
    }
