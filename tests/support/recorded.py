"""Inputs with the objects that KubeRay v1.7.0 made from them, and the means to compare ours."""

import copy
import json
import re
import runpy
from difflib import unified_diff
from functools import cache

import pytest
import yaml

from rayreconcile.reconcile.cluster.pod.probes import CHECK
from rayreconcile.testing.waiting import eventually
from tests.support.shared import SHARED, shared

KINDS = (
    *("Pod", "Service", "ServiceAccount", "Secret", "PersistentVolumeClaim", "Job", "Role", "RoleBinding"),
    *("Ingress", "NetworkPolicy", "Certificate", "Issuer", "Gateway", "HTTPRoute", "RayCluster"),
    *("PodGroup.scheduling.volcano.sh", "PodGroup.scheduling.x-k8s.io"),
)
_WGET = re.compile(r"wget --tries 1 -T (\d+) -q -O- http://localhost:(\d+)/(\S+) \| grep success")


def case_names(*patterns: str) -> list:
    """For `parametrize`. Without the recordings it gives one case, which says so and skips."""
    found = sorted(file.stem for each in patterns for file in SHARED.glob(f"recorded/cases/{each}.yaml"))
    return found or [pytest.param("", marks=pytest.mark.skip("../shared/recorded is absent"))]


def read_case(name: str) -> dict:
    return yaml.load(shared(f"recorded/cases/{name}.yaml").read_bytes(), yaml.CSafeLoader)


def snapshot(api, manifest: dict) -> list[dict]:
    """What the resource and its namespace hold now, in the form of a case's `made`."""
    name, namespace = manifest["metadata"]["name"], manifest["metadata"]["namespace"]
    objects = [each for kind in KINDS for each in api.list(kind, namespace)]
    return snapshot_function()(api.get(manifest["kind"], name, namespace), objects)


def expect_made(api, manifest: dict, made: list[dict]) -> None:
    def matches():
        difference = unified_diff(
            _lines(with_our_departures(made)), _lines(snapshot(api, manifest)), "KubeRay", "ours"
        )
        assert not (text := "".join(difference)), text
        return True

    eventually(matches, interval=0.3)


def with_our_departures(made: list[dict]) -> list[dict]:
    """KubeRay's objects with the changes that docs/differences.md lists for every cluster."""
    made = copy.deepcopy(made)
    for pod in (each["spec"] for each in made if each["kind"] == "Pod"):
        ray = pod["containers"][0]
        for probe in (ray.get(kind, {}).get("exec") for kind in ("livenessProbe", "readinessProbe")):
            if probe and _WGET.match(script := probe["command"][-1]):
                probe["command"][-1] = f"{CHECK}; " + _WGET.sub(r"check \2 \3 \1", script)
        if _has_default_probes(ray):
            often = {"periodSeconds": 1, "failureThreshold": 630}
            ray["startupProbe"] = copy.deepcopy(ray["livenessProbe"]) | often
            for kind in ("startupProbe", "readinessProbe"):
                del ray[kind]["initialDelaySeconds"]
        for waiter in (each for each in pod.get("initContainers", ()) if each["name"] == "wait-gcs-ready"):
            del waiter["resources"]
            for side, amounts in ray.get("resources", {}).items():
                if kept := {name: amount for name, amount in amounts.items() if "/" not in name}:
                    waiter.setdefault("resources", {})[side] = kept
    return sorted(made, key=lambda each: json.dumps([each["kind"], each], sort_keys=True))


def _has_default_probes(ray: dict) -> bool:
    delays = [ray.get(kind, {}).get("initialDelaySeconds") for kind in ("livenessProbe", "readinessProbe")]
    return (
        delays == [30, 10] and ray["livenessProbe"]["failureThreshold"] == 120 and "startupProbe" not in ray
    )


def _lines(objects: list[dict]) -> list[str]:
    return yaml.dump(objects, Dumper=yaml.CSafeDumper, width=1000).splitlines(keepends=True)


@cache
def snapshot_function():
    return runpy.run_path(str(shared("recorded/snapshot.py")))["snapshot"]
