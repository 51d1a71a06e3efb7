"""No spec that the CRDs allow makes a pass raise or hang, or keeps its object from being deleted."""

import os
import signal
from random import Random

import pytest

from rayreconcile.runtime.requests import merged
from tests.model.specs import mutated
from tests.model.subjects import SUBJECTS
from tests.model.world import EVERY_FEATURE, new_world

SPECS = int(os.environ.get("MODEL_SPECS", "25"))
JOBS = [SUBJECTS[f"{mode} job"] for mode in ("HTTPMode", "K8sJobMode", "SidecarMode")]
WORKING = {
    "RayCluster": [
        SUBJECTS["autoscaled cluster"],
        merged(SUBJECTS["cluster"], {"spec": {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379"}}}),
    ],
    "RayJob": JOBS,
    "RayService": [SUBJECTS["service"]],
    "RayCronJob": [
        JOBS[0] | {"kind": "RayCronJob", "spec": {"schedule": "@every 1s", "jobTemplate": JOBS[0]["spec"]}}
    ],
}


@pytest.fixture(autouse=True)
def _end_a_hang():
    """After far more processor time than any search needs, however busy the machine is."""

    def interrupt(*_):
        raise SystemExit("a pass does not end")  # The operator would catch any ordinary exception.

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * SPECS)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


def live_through(working, odd, *, as_an_edit):
    with new_world(EVERY_FEATURE) as world:
        server = world.server
        server.create(working if as_an_edit else odd)
        if as_an_edit:
            world.run(1)
            annotations = odd["metadata"].get("annotations", {})
            stored = server.patch(server.objects.find(odd), {"metadata": {"annotations": annotations}})
            server.patch(stored, [{"op": "add", "path": "/spec", "value": odd["spec"]}])
        world.run(1.8)
        if stored := server.objects.find(odd):
            server.delete(stored)
        world.run(1)
        if server.objects.find(odd):
            world.run(400)  # No submitter or Redis answers, so each finalizer must give up.
        assert server.objects.find(odd) is None


@pytest.mark.parametrize("kind", WORKING)
def test_no_spec_does_harm(kind):
    for seed in range(SPECS):
        random = Random(seed)
        working = random.choice(WORKING[kind])
        odd = mutated(working, random)
        try:
            live_through(working, odd, as_an_edit=seed % 3 == 0)
        except BaseException as error:
            error.add_note(f"seed {seed}: {odd}"[:5000])
            raise
