"""Lets a worker finish its work within the grace period that its template states.

The pod does that by itself, so it needs no operator, and it does not matter who deletes it.
"""

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.containers import literals, offer, python, shell
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec
from rayreconcile_api.v1.cluster import GroupSpec

TIMEOUT_VARIABLE = "RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S"
HAS_DRAIN_COMMAND = (2, 10)
DRAINS_ON_SIGTERM = (2, 57)
END_ON_SIGTERM = "trap 'exit 143' TERM; "
"""A shell that is process 1 ignores the signal otherwise, and would sit out the whole grace period."""
_SHUTDOWN_SECONDS = 5
_LONGEST_SECONDS = 10**9

# It asks the image for Ray's version, since `rayVersion` may be absent or wrong. It tells that the head has
# gone from the raylet's closed connections, which a passing fault of DNS or the network leaves open.
# Kubernetes would expand a dollar sign.
PROGRAM = f"""
import os, re, signal, subprocess, sys, threading, time
from contextlib import suppress
from glob import glob
from importlib.metadata import version

def read(path):
    with suppress(OSError), open(path, errors="replace") as file:
        return file.read()
    return ""

def link(path):
    with suppress(OSError):
        return os.readlink(path)

def command_of(pid):
    own = link(f"/proc/{{pid}}/ns/mnt") == link("/proc/self/ns/mnt")
    return read(f"/proc/{{pid}}/cmdline").split("\\0") if own else [""]

def is_raylet(pid):
    return command_of(pid)[0].endswith("/raylet")

def send(number, *pids):
    for pid in pids:
        with suppress(OSError):
            os.kill(int(pid), number)

def has_head():
    sockets = set(map(link, glob(f"/proc/{{raylet}}/fd/*")))
    rows = map(str.split, (read("/proc/net/tcp") + read("/proc/net/tcp6")).splitlines())
    port = ":%04X" % int(address.rpartition(":")[2])
    own = [row for row in rows if f"socket:[{{row[9]}}]" in sockets]  # None, where a sandbox hides them.
    return not own or any(row[2].endswith(port) and row[3] == "01" for row in own)

def ask_gcs():
    ask_id = "import ray, sys; print(ray.init(sys.argv[1], log_to_driver=False).address_info['node_id'])"
    node = flags.get("--node_id") or subprocess.check_output([sys.executable, "-c", ask_id, address]).decode()
    if subprocess.call([
        "ray", "drain-node", "--address", address, "--node-id", node.split()[-1],
        "--reason", "DRAIN_NODE_REASON_PREEMPTION", "--reason-message", "The pod is being deleted",
        "--deadline-remaining-seconds", str(max(int(end - time.monotonic()), 0)),
    ]) == 0:
        threading.Event().wait()

end = time.monotonic() + float(os.environ["{TIMEOUT_VARIABLE}"])
raylet = next(filter(is_raylet, filter(str.isdigit, os.listdir("/proc"))), None) or sys.exit()
flags = dict(word.partition("=")[::2] for word in command_of(raylet))
address, parent = flags["--gcs-address"], read(f"/proc/{{raylet}}/stat").split()[3]
ray_start = [parent] if "--block" in command_of(parent) else []
request = threading.Thread(target=ask_gcs, daemon=True)
release = tuple(map(int, re.findall("[0-9]+", version("ray"))[:2]))
if signalled := "signal" in sys.argv and release >= {DRAINS_ON_SIGTERM}:
    send(signal.SIGTERM, *ray_start)
else:
    request.start()
heard = time.monotonic()
while is_raylet(raylet) and time.monotonic() < end and (signalled or request.is_alive()):
    if has_head():
        heard = time.monotonic()
    elif time.monotonic() > heard + 2:
        print("The head has gone, so the drain ends", flush=True)
        send(signal.SIGKILL, raylet, *ray_start)
        time.sleep(0 if "signal" in sys.argv else 2)
        break
    time.sleep(0.5)
send(signal.SIGTERM, *ray_start)
"""


def grace_period(group: GroupSpec) -> int:
    """The seconds that the template states, or 0."""
    stated = (group.template.spec.model_extra or {}).get("terminationGracePeriodSeconds")
    return max(stated, 0) if isinstance(stated, int) else 0


def obstacle(cluster: RayCluster, group: GroupSpec, settings: Settings) -> str:
    """Why the group's workers cannot drain, although their template states a grace period."""
    if not grace_period(group):
        return ""
    ray = spec.ray_container(group)
    hook = ((ray.model_extra or {}).get("lifecycle") or {}).get("preStop")
    timeout = ray.variable(TIMEOUT_VARIABLE)
    if (spec.release(cluster.spec.ray_version) or HAS_DRAIN_COMMAND) < HAS_DRAIN_COMMAND:
        return "Ray before 2.10 has no command for it"
    if timeout and not timeout.value_from and _is_off(timeout.value):
        return f"{TIMEOUT_VARIABLE} is not a positive number of seconds"
    if hook and "ray stop" in " ".join((hook.get("exec") or {}).get("command") or ()):
        return "the preStop hook runs ray stop, which ends the work first"
    if hook and spec.starts_ray_itself(cluster, group, settings):
        return "the template has both its own command and its own preStop hook, and a drain needs one of them"
    return ""


def drains(cluster: RayCluster, group: GroupSpec, settings: Settings) -> bool:
    wanted = isinstance(group, WorkerGroupSpec) and grace_period(group) > 0
    return wanted and not obstacle(cluster, group, settings)


def supervised(start: str) -> str:
    """Shell text that runs `ray start`, and drains on SIGTERM. A user's preStop hook has run by then."""
    on_signal = f"{python(PROGRAM, 'signal')}; kill $! 2>/dev/null; wait $!; exit"
    # Without job control a background command ignores SIGINT, by which Ray cancels tasks.
    return f"set -m; {start} & set +m; drain() {{ {on_signal}; }}; trap drain TERM; wait $!"


def prepare_to_drain(pod: Json, cluster: RayCluster, group: GroupSpec, settings: Settings) -> None:
    """All but the command. Where that is the user's, a hook does its part."""
    ray, grace = pod["spec"]["containers"][0], min(grace_period(group), _LONGEST_SECONDS)
    seconds = max(grace - _SHUTDOWN_SECONDS, grace / 2)
    offer(ray, "env", literals(**{TIMEOUT_VARIABLE: f"{seconds:.10g}"}))
    if spec.starts_ray_itself(cluster, group, settings):
        hook = {"exec": {"command": [*shell(settings), python(PROGRAM)]}}
        ray["lifecycle"] = (ray.get("lifecycle") or {}) | {"preStop": hook}
    pod["metadata"]["annotations"][keys.DRAINS] = "true"


def _is_off(seconds: str) -> bool:
    try:
        return not float(seconds) > 0
    except ValueError:
        return "$(" not in seconds  # Kubernetes fills in another variable there.
