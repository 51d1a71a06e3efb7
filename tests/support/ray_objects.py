"""Small valid manifests of each kind, and KubeRay's own definitions and recorded inputs."""

from functools import cache

import yaml

from tests.support.shared import shared

KINDS = ["RayCluster", "RayJob", "RayService", "RayCronJob"]


def template():
    return {"spec": {"containers": [{"name": "ray", "image": "ray"}]}}


def worker_group(name, **fields):
    return {"groupName": name, "template": template(), **fields}


def around_cluster(kind, name="sample", **cluster_fields):
    """A manifest of any kind, whose cluster spec has the given fields."""
    cluster = {"headGroupSpec": {"template": template()}, **cluster_fields}
    specs = {
        "RayCluster": cluster,
        "RayJob": {"rayClusterSpec": cluster},
        "RayService": {"rayClusterConfig": cluster},
        "RayCronJob": {"schedule": "@daily", "jobTemplate": {"rayClusterSpec": cluster}},
    }
    return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": name}, "spec": specs[kind]}


@cache
def kuberay_definitions():
    return {each["spec"]["names"]["kind"]: each for each in _read("crds/kuberay").values()}


@cache
def recorded_inputs():
    return {name: case["input"] for name, case in _read("recorded/cases").items()}


def _read(folder):
    files = sorted(shared(folder).glob("*.yaml"))
    assert files
    return {file.stem: yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in files}
