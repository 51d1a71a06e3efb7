"""A controller for a cluster-scoped kind. A Workbench gives each labelled Namespace a RayCluster.

A ConfigMap holds the sizes. The addresses of the clusters that are ready are published outside Kubernetes:
here in a folder, where you might call a DNS service or a portal.
"""

import os
import sys
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from pydantic import Field

import rayreconcile as rr


class Namespace(rr.Object):
    resource = rr.Resource("v1", "Namespace", "namespaces", namespaced=False)


class ConfigMap(rr.Object):
    resource = rr.Resource("v1", "ConfigMap", "configmaps")
    data: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)


class Reference(rr.Model):
    namespace: str
    name: str


class WorkbenchSpec(rr.Model):
    namespace_labels: dict[str, str] = Field(min_length=1)
    """Without any, it would select every namespace."""
    sizes: Reference
    """A ConfigMap with the replicas of the first worker group, by namespace or under `default`."""
    cluster: rr.RayClusterSpec


class Workbench(rr.Object):
    resource = rr.Resource("example.com/v1", "Workbench", "workbenches", namespaced=False)
    spec: WorkbenchSpec


@dataclass(frozen=True)
class Publish(rr.Effect):
    workbench: str
    addresses: str


def listing(workbench: str) -> Path:
    return Path(os.environ.get("WORKBENCH_FOLDER", "."), f"{workbench}.txt")


def publish(effect: Publish) -> None:
    if effect.addresses:
        listing(effect.workbench).write_text(effect.addresses)
    else:
        listing(effect.workbench).unlink(missing_ok=True)


def read_published(workbench: str) -> str:
    return listing(workbench).read_text() if listing(workbench).exists() else ""


PUBLISHED = rr.Poller(read_published, every=timedelta(seconds=2))


@dataclass(frozen=True)
class Observed:
    namespaces: list[str]
    sizes: ConfigMap | None
    clusters: dict[str, rr.RayCluster]
    """By namespace."""
    published: rr.Polled[str]


async def observe(bench: Workbench, reader: rr.Reader) -> Observed:
    """A change of anything that is read here starts the next pass."""
    labelled = await reader.all(Namespace, bench.spec.namespace_labels)
    return Observed(
        namespaces=[each.name for each in labelled if not each.terminating],
        sizes=await reader.get(ConfigMap, bench.spec.sizes.name, namespace=bench.spec.sizes.namespace),
        clusters={each.namespace: each for each in await reader.owned(rr.RayCluster)},
        published=reader.poll(PUBLISHED, bench.name),
    )


def reconcile(bench: Workbench, observed: Observed) -> list[rr.Action]:
    actions: list[rr.Action] = [
        rr.Delete(cluster.ref, subject="RayCluster", reason="its namespace lost the label", lane=namespace)
        for namespace, cluster in observed.clusters.items()
        if namespace not in observed.namespaces and not cluster.terminating
    ]
    for namespace in observed.namespaces:
        actions += keep_cluster(bench, namespace, observed)

    ready = (each for each in observed.clusters.values() if each.status.state == "ready")
    addresses = "".join(sorted(f"{each.name}-head-svc.{each.namespace}:8265\n" for each in ready))
    if observed.published.answered and observed.published.value != addresses:
        actions.append(Publish(bench.name, addresses))
    return actions


def keep_cluster(bench: Workbench, namespace: str, observed: Observed) -> list[rr.Action]:
    sizes = observed.sizes.data if observed.sizes else {}
    size = sizes.get(namespace, sizes.get("default", "")).strip()
    if not size.isdecimal():  # A cluster that runs is left as it is.
        message = f"The ConfigMap {bench.spec.sizes.name} has no number for {namespace}"
        return [rr.RecordEvent("Warning", "NoSize", message)]

    if (cluster := observed.clusters.get(namespace)) is None:
        spec = bench.spec.cluster.to_wire()
        spec["workerGroupSpecs"][0]["replicas"] = int(size)
        return [rr.create_child(bench, rr.RayCluster, bench.name, namespace=namespace, spec=spec)]
    if cluster.spec.worker_group_specs[0].replicas == int(size):
        return []
    resize = {"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": int(size)}
    return [rr.Patch(cluster.ref, [resize], lane=namespace)]


WORKBENCHES = rr.controller(
    Workbench,
    reconcile,
    observe=observe,
    handlers={Publish: publish},
    finalizers={"example.com/unpublish": lambda bench, _: [Publish(bench.name, "")]},
)

if __name__ == "__main__":
    sys.exit(rr.run_controllers([WORKBENCHES]))
