"""A rolling update on the real API server."""

import pytest

from rayreconcile.control_plane.api import KubectlError
from rayreconcile.testing.waiting import eventually
from tests.support.clusters import group, template
from tests.support.live_cluster import pod_writes
from tests.support.options import options


def workers(image):
    return template({"terminationGracePeriodSeconds": 600}, image=image)


def test_a_roll_halts_is_undone_and_runs_through_a_restart(operator, pond, node, api, namespace, writes):
    def kubectl_wait(timeout):
        api.kubectl(
            "wait", "-n", namespace, "raycluster/pond", "--for=condition=PodsUpToDate", f"--timeout={timeout}"
        )

    def pull(pod):
        if pod["spec"]["containers"][0]["image"] == "ray:bad":
            node.wait_container(pod, "ray", "ErrImagePull", "no such image")
        else:
            node.run(pod)

    process = operator()
    pond.start(group(replicas=3, template=workers("ray:one")), metadata=options(rolling_update="50%"))
    pond.expect_condition("WorkersCanDrain", "True")
    head, first = pond.uids("head"), pond.uids("worker")

    node.on_new_pod(namespace, pull)
    pond.set_group(template=workers("ray:bad"))
    assert (
        "no such image"
        in pond.expect_condition("PodsUpToDate", "False", reason="RollingUpdateHalted")["message"]
    )
    pond.expect_condition("Stalled", "True")
    pond.set_group(template=workers("ray:one"))
    pond.expect()
    kubectl_wait("1m")
    assert len(first & pond.uids("worker")) == 2

    node.hold_deletions(namespace)
    pond.set_group(template=workers("ray:two"))
    [draining] = eventually(lambda: pond.pods(live=False))
    pond.expect(readyWorkerReplicas=3)
    assert process.stop() == 0
    process.start()
    with pytest.raises(KubectlError, match="timed out"):
        kubectl_wait("1s")
    assert pond.pods(live=False) == [draining]
    pond.expect_condition("Reconciling", "True", reason="RollingUpdate")

    node.release_deletions(namespace)
    kubectl_wait("1m")
    assert [pod["spec"]["containers"][0]["image"] for pod in pond.pods("worker")] == ["ray:two"] * 3
    assert (pond.uids("head"), pod_writes(writes)) == (head, (9, 5))
