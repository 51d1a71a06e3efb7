"""The init container that holds a worker back until its head's GCS answers."""

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod import drain
from rayreconcile.reconcile.containers import append, python, shell, size_for_init
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster
from rayreconcile_api.v1.cluster import GroupSpec

CONTAINER = "wait-gcs-ready"

# `ray health-check` spends seconds of CPU on importing Ray, to read one key from the GCS and compare
# versions. This makes the same gRPC call by hand. An open port would prove nothing, since a mesh's proxy
# accepts every connection. It can only say yes: with TLS, a token in a file or any other answer it leaves
# the verdict to Ray. Its pauses grow with the wait, so that many workers do not flood DNS.
# A reply ends with a HEADERS frame that closes stream 1. Kubernetes would expand a dollar sign.
PROGRAM = r"""
import os, socket, sys, time
from importlib.metadata import version
env, began, doubts = os.environ.get, time.time(), 0
headers = {":method": "POST", ":scheme": "http", ":path": "/ray.rpc.InternalKVGcsService/InternalKVGet",
  ":authority": sys.argv[1], "content-type": "application/grpc", "te": "trailers"}
if env("RAY_AUTH_MODE") == "token":
  headers["authorization"] = "Bearer " + env("RAY_AUTH_TOKEN", "").strip()
text = lambda word: bytes([len(word[:126])]) + word[:126].encode()
frame = lambda kind, flag, body: len(body).to_bytes(3, "big") + bytes([kind, flag, 0, 0, 0, kind < 4]) + body
call = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(4, 0, b"")
call += frame(1, 4, b"".join(b"\0" + text(key) + text(value) for key, value in headers.items()))
call += frame(0, 1, b"\0\0\0\0\x1b\n\x10CLUSTER_METADATA\x12\x07cluster")
proof = b'"ray_version": "%s"' % version("ray").encode()
while doubts < 5 and time.time() - began < 120:
  try:
    with socket.create_connection(sys.argv[1].rsplit(":", 1), 5) as gcs:
      doubts += 1
      if env("RAY_USE_TLS", "").lower() in ("1", "true") or headers.get("authorization") == "Bearer ":
        break
      gcs.sendall(call)
      reply = b""
      while b"\1\5\0\0\0\1" not in reply and (more := gcs.recv(9999)):
        if proof in (reply := reply + more):
          sys.exit()
  except OSError:
    pass
  time.sleep(max(0.2, (time.time() - began) / 40))
sys.exit(1)
"""
# Only `wait` lets bash take a signal before its child has ended.
_SCRIPT = """\
echo "Waiting for the head at {address}"
{quick_check} 2>/dev/null &
wait $! || until report=$(ray health-check --address {address} 2>&1); do
  # A head takes a while to start, so the first failures are not worth showing.
  if (( SECONDS >= 120 )); then echo "$report"; fi
  echo "Waiting for the head at {address} ($SECONDS s)"
  sleep 5
done
echo "The head is ready"
"""


def wait_for_head(pod_spec: Json, cluster: RayCluster, group: GroupSpec, settings: Settings) -> None:
    ray = pod_spec["containers"][0]
    inherited = ("image", "imagePullPolicy", "securityContext", "env", "volumeMounts")
    address = f"{spec.head_host(cluster, settings)}:{spec.gcs_port(cluster.spec)}"
    prelude = drain.END_ON_SIGTERM if drain.drains(cluster, group, settings) else ""
    container = {
        "name": CONTAINER,
        **{field: ray[field] for field in inherited if field in ray},
        "command": shell(settings),
        "args": [prelude + _SCRIPT.format(address=address, quick_check=python(PROGRAM, address))],
        "resources": size_for_init(ray),
    }
    append(pod_spec, "initContainers", [container])
