"""The shipped Helm chart, through the real helm."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path

import yaml

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.programs import program

CONFIG = Path(__file__).parents[2] / "config"
CHART = CONFIG / "helm"
NAME = "kuberay-operator"
RBAC_KINDS = ("ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")

ALL = "create delete get list patch update watch"
NO_PATCH = "create delete get list update watch"
RAY = ("rayclusters", "rayjobs", "rayservices", "raycronjobs")
KUBERAY_ROLE = [
    ("ray.io", " ".join(RAY), ALL),
    ("ray.io", " ".join(f"{each}/status" for each in RAY), "get patch update"),
    ("ray.io", " ".join(f"{each}/finalizers" for each in RAY), "update"),
    ("", "pods services persistentvolumeclaims pods/status", ALL),
    ("", "pods/resize", "patch"),
    ("", "pods/proxy services/status services/proxy", "get patch update"),
    ("", "services/proxy", "create"),
    ("", "secrets", NO_PATCH),
    ("", "serviceaccounts", "create delete get list watch"),
    ("batch", "jobs", ALL),
    ("networking.k8s.io", "ingresses", ALL),
    ("networking.k8s.io", "networkpolicies", NO_PATCH),
    ("route.openshift.io", "routes", ALL),
    ("rbac.authorization.k8s.io", "roles", NO_PATCH),
    ("rbac.authorization.k8s.io", "rolebindings", "create delete get list watch"),
    ("gateway.networking.k8s.io", "gateways httproutes", NO_PATCH),
    ("cert-manager.io", "certificates issuers", "create get list watch"),
    ("cert-manager.io", "certificates", "update"),
    ("discovery.k8s.io", "endpointslices", "get list watch"),
    ("coordination.k8s.io", "leases", "create get list update"),
    ("events.k8s.io", "events", "create patch"),
]


class HelmError(AssertionError):
    pass


def helm(*arguments, values=None) -> str:
    command = [program("helm"), *arguments, *(["--values=-"] if values else [])]
    result = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True, timeout=300)
    if result.returncode:
        raise HelmError(result.stderr)
    return result.stdout


def documents(text: str) -> list[dict]:
    return [each for each in yaml.load_all(text, yaml.CSafeLoader) if each]


def render(values=None, *, namespace="ray-system", chart=CHART) -> list[dict]:
    return documents(helm("template", "ray", chart, f"--namespace={namespace}", values=values))


def only(objects, kind) -> dict:
    (found,) = (each for each in objects if each["kind"] == kind)
    return found


def container(objects) -> dict:
    (found,) = only(objects, "Deployment")["spec"]["template"]["spec"]["containers"]
    return found


def serves_ray(api):
    with suppress(ApiError):
        served = {each["name"] for each in api.request("GET", "/apis/ray.io/v1")["resources"]}
        return {"rayclusters", "rayjobs", "rayservices", "raycronjobs"} <= served


def scheduler_values(scheduler: str) -> dict:
    if scheduler == "kubernetes-was":
        return {"featureGates": [{"name": "KubernetesWAS", "enabled": True}]}
    return {"batchScheduler": {"name": scheduler}}


def install_account(plane, scheduler: str = "") -> Path:
    """Applies the chart's RBAC for a batch scheduler, and returns a kubeconfig of its ServiceAccount."""
    name = f"operator-{scheduler or 'plain'}"
    values = {"fullnameOverride": name, "serviceAccount": {"name": name}, **scheduler_values(scheduler)}
    for each in render(values, namespace="default"):
        if each["kind"] in RBAC_KINDS and each["metadata"]["name"].startswith(name):
            plane.api.apply(each)
    return plane.service_account_kubeconfig(name, "default")
