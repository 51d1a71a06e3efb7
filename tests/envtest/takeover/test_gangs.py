"""Gangs, policies and certificates that the real KubeRay made. Needs its program in `KUBERAY_BINARY`."""

import os

import pytest
import trustme

from rayreconcile.control_plane.processes import kill, spawn
from rayreconcile.testing.waiting import eventually
from tests.support.cert_manager import issue_all
from tests.support.clusters import group, template
from tests.support.gangs import GANG
from tests.support.live_cluster import quiet
from tests.support.operator import QUIET_FLAGS

KUBERAY = os.environ.get("KUBERAY_BINARY")
pytestmark = pytest.mark.skipif(not KUBERAY, reason="KUBERAY_BINARY is not set")

GATES = "--feature-gates=RayClusterNetworkPolicy=true,RayClusterMTLS=true"
SIZED = group(template=template(resources={"requests": {"cpu": "1", "memory": "1Gi"}}))
PROTECTED = {
    "networkPolicy": {"head": {"egressRules": [{"ports": [{"port": 53}]}]}},
    "tlsOptions": {"enabled": True},
}
CASES = {
    "volcano": ("--batch-scheduler=volcano", {}),
    "scheduler-plugins": ("--batch-scheduler=scheduler-plugins", {}),
    "yunikorn": ("--batch-scheduler=yunikorn", {}),
    "policies and certificates": (GATES, PROTECTED),
}


@pytest.mark.parametrize(("flag", "spec"), CASES.values(), ids=CASES)
def test_nothing_is_made_again(
    neighbour_crds,
    control_plane,
    api,
    namespace,
    operator,
    pond,
    writes,
    tmp_path,
    show_on_failure,
    flag,
    spec,
):
    show_on_failure(log := tmp_path / "kuberay.log")
    flags = [f"--kubeconfig={control_plane.kubeconfig}", f"--watch-namespace={namespace}", *QUIET_FLAGS, flag]
    kuberay, authority = spawn([KUBERAY, *flags], log), trustme.CA()

    def ready():
        issue_all(api, namespace, authority)
        return pond.get().get("status", {}).get("state") == "ready"

    try:
        pond.create(SIZED, metadata={"labels": GANG | {"volcano.sh/queue-name": "day"}}, **spec)
        eventually(ready, timeout=120, interval=0.5)
    finally:
        kill(kuberay)
    before = pond.uids()
    operator(flag)
    pond.expect_condition("SpecValid", "True")
    made = [each for each in quiet(writes) if each.resource != "events"]
    assert not [each for each in made if each.verb in ("create", "delete")]
    assert not [each for each in made if each.resource in ("podgroups", "networkpolicies", "issuers")]
    pond.set_group(replicas=3)
    pond.expect_workers(3)
    assert before < pond.uids()
