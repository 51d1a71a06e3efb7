"""Works out the `ray start` line of a group."""

import json
import math
import re
import shlex
from collections.abc import Mapping

from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.pod.fault_tolerance import redis_parameters
from rayreconcile.reconcile.resources import TPU, is_gpu
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.templates import ResourceRequirements
from rayreconcile_api.v1 import HeadGroupSpec, RayCluster
from rayreconcile_api.v1.cluster import GroupSpec

Parameters = dict[str, str]

_ACCELERATORS = {
    "neuron_cores": re.compile(r"aws\.amazon\.com/neuroncore"),
    "TPU": re.compile(re.escape(TPU)),
    # With those two endings it is a share of a device.
    "NPU": re.compile(r"huawei\.com/(npu|ascend.*(?<!-memory)(?<!-core))", re.IGNORECASE),
}
"""By Ray's name: the names that Kubernetes' device plugins use."""
_TAKES_TRUE_OR_FALSE = frozenset({"log-color", "include-dashboard", "include-log-monitor"})


def inject_no_monitor(parameters: Mapping[str, str], *, autoscaling: bool) -> Parameters:
    """The head's `rayStartParams`, with its monitor off where the autoscaler's sidecar would fight it."""
    return {**parameters, "no-monitor": "true"} if autoscaling else dict(parameters)


def start_command(cluster: RayCluster, group: GroupSpec, settings: Settings) -> str:
    size = spec.ray_container(group).resources
    parameters = {
        "metrics-export-port": str(spec.METRICS_PORT),
        "dashboard-agent-listen-port": str(spec.DEFAULT_AGENT_PORT),
        **_from_container(size),
        # A YAML block ends with a line break, which would end the command.
        **{key: value.rstrip("\n") for key, value in group.ray_start_params.items()},
        **_from_group(group),
        "block": "true",
    }
    parameters |= _with_accelerator(parameters.get("resources"), size)
    if isinstance(group, HeadGroupSpec):
        parameters = {"dashboard-host": spec.ALL_OF_IPV4, **parameters, **redis_parameters(cluster)}
        parameters = inject_no_monitor(parameters, autoscaling=cluster.spec.enable_in_tree_autoscaling)
        return f"ray start --head {_flags(parameters)}"
    address = f"{spec.head_host(cluster, settings)}:{spec.gcs_port(cluster.spec)}"
    return f"ray start {_flags({'address': address, **parameters})}"


def takes_tasks(group: GroupSpec) -> bool:
    """Unless it is told to offer none, Ray offers the CPUs of the container or the machine."""
    return (group.ray_start_params | _from_group(group)).get("num-cpus", "").strip("'\" ") != "0"


def _flags(parameters: Parameters) -> str:
    """Values are shell text: manifests quote them, and refer to variables in them."""
    flags = []
    for key, value in sorted(parameters.items()):
        if key in _TAKES_TRUE_OR_FALSE or value.lower() not in ("true", "false"):
            flags.append(f" --{key}={value} ")
        elif value.lower() == "true":
            flags.append(f" --{key} ")
    return "".join(flags)


def _from_container(size: ResourceRequirements) -> Parameters:
    gpus = (size.limit(name) for name in sorted(size.limits) if is_gpu(name))
    amounts = {
        "num-cpus": size.limit("cpu") or size.request("cpu"),
        "memory": size.limit("memory"),
        "num-gpus": next(filter(None, gpus), Quantity()),
    }
    return {flag: str(math.ceil(amount)) for flag, amount in amounts.items() if amount}


def _from_group(group: GroupSpec) -> Parameters:
    parameters: Parameters = {}
    custom: dict[str, object] = {}
    for name, written in sorted(group.resources.items()):
        try:
            amount = Quantity.parse(written)
            number = float(amount)
        except (OverflowError, ValueError):  # KubeRay skips these, so manifests that work may hold them.
            continue
        if flag := _standard_flag(name.lower()):
            parameters[flag] = str(math.ceil(amount))
        else:
            custom[_accelerator(name) or name] = number
    if custom:
        parameters["resources"] = _quoted_json(custom)
    if group.labels:
        parameters["labels"] = ",".join(f"{key}={value}" for key, value in sorted(group.labels.items()))
    return parameters


def _standard_flag(resource: str) -> str | None:
    return "num-gpus" if is_gpu(resource) else {"cpu": "num-cpus", "memory": "memory"}.get(resource)


def _accelerator(resource: str) -> str:
    return next((name for name, pattern in _ACCELERATORS.items() if pattern.fullmatch(resource)), "")


def _with_accelerator(written: str | None, size: ResourceRequirements) -> Parameters:
    limit = next((name for name in sorted(size.limits) if _accelerator(name) and size.limit(name)), None)
    if limit is None:
        return {}
    try:
        # Ray's documentation writes the JSON in double quotes, with backslashes.
        custom = json.loads((written or "{}").strip("'\"` ").replace('\\"', '"'))
    except ValueError:  # Perhaps a shell variable, which only the pod can expand.
        return {}
    if not isinstance(custom, dict) or not custom.keys().isdisjoint(_ACCELERATORS):
        return {}
    return {"resources": _quoted_json(custom | {_accelerator(limit): math.ceil(size.limit(limit))})}


def _quoted_json(amounts: dict[str, object]) -> str:
    whole = {name: int(n) for name, n in amounts.items() if isinstance(n, float) and n.is_integer()}
    return shlex.quote(json.dumps(amounts | whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False))
