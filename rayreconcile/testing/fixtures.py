"""pytest fixtures. Enable them with `pytest_plugins = ["rayreconcile.testing.fixtures"]` in conftest.py."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

import pytest

from rayreconcile.control_plane.api import Api, ApiError
from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.node_pool import NodePool
from rayreconcile.control_plane.servers import ControlPlane


@pytest.fixture(scope="session")
def control_plane() -> Iterator[ControlPlane]:
    """A real control plane that serves the Ray kinds."""
    with ControlPlane(crds=import_module("rayreconcile.crds").definitions()) as plane:
        yield plane


@pytest.fixture(scope="session")
def api(control_plane: ControlPlane) -> Api:
    return control_plane.api


@pytest.fixture(scope="session")
def node(api: Api) -> Iterator[SimulatedNode]:
    """The node that runs the pods of every test's `namespace`."""
    with SimulatedNode(api) as simulated:
        yield simulated


@pytest.fixture
def namespace(api: Api, node: SimulatedNode) -> Iterator[str]:
    """The name of a new namespace, which is deleted after the test."""
    created = api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"generateName": "test-"}})
    name = created["metadata"]["name"]
    yield name
    node.release_deletions(name)
    api.delete("Namespace", name)
    # Nothing may be left to remove these finalizers, and Kubernetes would retry the namespace for ever.
    for kind in ("RayService", "RayJob", "RayCluster", "PersistentVolumeClaim"):
        api.request("DELETE", api.path(kind, namespace=name))  # First, so that none can be put back.
        for obj in api.list(kind, name):
            if obj["metadata"].get("finalizers"):
                with suppress(ApiError):  # It may have just gone.
                    api.patch(kind, obj["metadata"]["name"], name, {"metadata": {"finalizers": None}})


@pytest.fixture
def node_pool(api: Api, node: SimulatedNode, namespace: str) -> Iterator[NodePool]:
    """Three nodes that can be drained or lost. The real scheduler places the pods of `namespace` on them."""
    with NodePool(api, node, namespace) as pool:
        for _ in range(3):
            pool.add()
        yield pool
