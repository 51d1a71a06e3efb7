"""A pass that outlives its object."""

import pytest

from tests.model.world import new_world
from tests.support.clusters import group, pond_manifest


@pytest.mark.parametrize("mishaps", [["slow"], [429, 429, 429]], ids=["the next create", "a repeated create"])
def test_nothing_more_is_created_once_the_owner_is_gone(mishaps):
    with new_world() as world:
        cluster = world.server.create(pond_manifest(group(replicas=0)))
        world.run(2)
        # The status goes first.
        world.weather.mishaps[:] = [None, *mishaps]
        world.server.patch(cluster, {"spec": {"workerGroupSpecs": [group(replicas=4)]}})
        world.writes.clear()
        world.run(0.04)
        assert len(world.weather.mishaps) < len(mishaps), "a create is under way"
        world.server.delete(cluster)
        world.run(10)
        on_its_way = mishaps.count("slow")
        assert sum(each.path.endswith("/pods") for each in world.writes) == on_its_way
