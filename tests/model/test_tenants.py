"""The whole operator, while the pods of one namespace meet a webhook that hangs."""

import asyncio

import pytest

from rayreconcile.runtime.errors import ApiError
from tests.model.network import Network
from tests.model.world import new_world
from tests.support.oversized import holding


def cluster(namespace, name):
    return holding("RayCluster", name) | {"metadata": {"name": name, "namespace": namespace}}


@pytest.mark.parametrize("namespaces", [1, 5])
def test_passes_that_hang_delay_no_other_namespace(monkeypatch, namespaces):
    send, hung = Network.send, []

    async def through_webhook(self, request, *arguments, **options):
        if "/noisy-" in request.path and request.path.endswith("/pods"):
            hung.append(request)
            await asyncio.sleep(10)
            raise ApiError("failed calling webhook", code=500)
        return await send(self, request, *arguments, **options)

    monkeypatch.setattr(Network, "send", through_webhook)
    with new_world() as world:
        for n in range(40):
            world.server.create(cluster(f"noisy-{n % namespaces}", f"c{n}"))
        world.run(3)
        assert len(hung) >= 16
        world.server.create(small := cluster("quiet", "small"))
        world.run(1)
        assert world.server.objects.find(small)["status"]["state"] == "ready"
