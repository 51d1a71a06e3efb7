"""Upgrades under an operator that dies after each thing that it does."""

import pytest

from tests.support.serve import Serve
from tests.support.service_world import World
from tests.support.services import CONFIG, NEW_CONFIG, image, in_steps

# Ray does not report this part, so it survives only if the operator remembers the text.
OLD_CONFIG = CONFIG + "logging_config: {log_level: DEBUG}\n"


class KilledError(Exception):
    pass


def run_with_crashes(world, **until):
    """An effect that is repeated after its crash gets through. Returns the number of crashes."""
    fatal = []

    def check_and_crash():
        for name, share in (world.weights() or {world.selected(): 100}).items():
            assert not share or world.serve(name).config.get("target_capacity", 100) >= share
        if world.applied[-1] not in fatal:
            fatal.append(world.applied[-1])
            raise KilledError

    world.after_effect = check_and_crash
    while len(fatal) < 120:
        try:
            world.run(600, **until)
        except KilledError:
            world.restart()
        else:
            return len(fatal)
    raise AssertionError(f"it never ends: {fatal[-4:]}")


@pytest.mark.parametrize("echoes", [True, False], ids=["new Ray", "old Ray"])
@pytest.mark.parametrize(
    ("fields", "revert"),
    [({}, False), (in_steps(step=50), False), (in_steps(step=50), True)],
    ids=["at once", "in steps", "rolled back"],
)
def test_no_cluster_gets_more_requests_than_it_has_capacity_nor_the_others_config(fields, revert, echoes):
    world = World(serveConfigV2=OLD_CONFIG, **fields)
    world.new_serve = lambda: Serve(echoes=echoes)
    old, before = world.run().active, world.service["spec"]
    old_serve, crashes = world.serve(old), 0

    world.edit(**image("two"), serveConfigV2=NEW_CONFIG)
    if revert:
        crashes += run_with_crashes(world, until=lambda: old_serve.config["target_capacity"] == 50)
        world.edit(**before)
    crashes += run_with_crashes(world)

    assert crashes > 10
    assert (list(world.clusters), world.active == old) == ([world.active], revert)
    assert world.serve(world.active).config.get("target_capacity", 100) == 100
    for body in old_serve.received:
        assert (body["applications"][0]["import_path"], "logging_config" in body) == ("hello:app", True)
