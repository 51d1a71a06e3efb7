"""Every refused object at once, beside one that must not notice."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.oversized import KINDS, cases, complaints

pytestmark = pytest.mark.fresh_interpreter

MOST_MEBIBYTES = 400


def peak_mebibytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


@pytest.mark.lengthy
def test_one_tenant_cannot_hurt_another(api, namespace, operator, dashboards, pond):
    running = operator("--feature-gates=RayCronJob=true", env=dashboards.env)
    pond.start()
    pods, refused = pond.uids(), [(api.create(manifest, namespace), why) for manifest, why in cases()]
    pond.set_group(replicas=4)
    pond.expect_workers(4)
    assert pods < pond.uids()

    def stored():
        found = (each for kind in KINDS for each in api.list(kind, namespace))
        return {each["metadata"]["uid"]: each for each in found}

    def all_are_told():
        current, events = stored(), defaultdict(list)
        for event in api.list("Event", namespace):
            events[event["involvedObject"]["uid"]].append(event["message"])
        for created, why in refused:
            uid, name = created["metadata"]["uid"], created["metadata"]["name"]
            assert why in complaints(current[uid], events[uid]), (created["kind"], name)
        return True

    eventually(all_are_told, timeout=180, interval=2)
    for created, _ in refused:
        api.delete(created["kind"], created["metadata"]["name"], namespace)
    eventually(lambda: len(stored()) == 1, timeout=180, interval=1)
    assert running.logs("the pass crashed") == []
    assert peak_mebibytes(running.process) < MOST_MEBIBYTES
