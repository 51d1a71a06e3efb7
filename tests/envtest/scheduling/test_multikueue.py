"""The real MultiKueue: two control planes, each with Kueue and our operator."""

import pytest

from rayreconcile.reconcile.annotations import SERVE_CONFIG
from rayreconcile.testing.waiting import eventually
from tests.support import kueue_edits as edits
from tests.support.kueue import KINDS, Queue, kueue_site, needs_kueue
from tests.support.kueue_edits import MULTIKUEUE, without_blanks
from tests.support.run import runner_kubeconfig, runs
from tests.support.serve import PATH
from tests.support.services import NEW_CONFIG

pytestmark = [needs_kueue, pytest.mark.alone]


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    with (
        kueue_site(tmp_path_factory.mktemp("manager")) as manager,
        kueue_site(tmp_path_factory.mktemp("worker")) as worker,
    ):
        manager.delegate_to(worker)
        yield manager, worker


@pytest.fixture
def worker(sites, show_on_failure):
    show_on_failure(sites[1].operator.log)
    return Queue(sites[1])


@pytest.fixture
def manager(sites, worker):
    """Whatever a test does, the operator there must write nothing."""
    queue = Queue(sites[0], worker.namespace, checks=["elsewhere"])
    yield queue
    assert (queue.writes(), queue.pods()) == ([], [])


@pytest.mark.parametrize("kind", KINDS)
def test_multikueue_makes_the_edits_that_other_tests_make_for_it(manager, worker, kind):
    created = manager.submit(kind)
    name = created["metadata"]["name"]
    assert created["spec"]["managedBy"] == MULTIKUEUE
    workload = manager.expect(name, "PodsReady")["metadata"]["name"]
    copy = edits.dispatched(created, workload)
    copy["metadata"]["namespace"] = worker.namespace

    def both_as_expected():
        here, there = (each.api.get(kind, name, each.namespace) for each in (manager, worker))
        if kind == "RayService":
            # The worker's operator writes this one, and Kueue must leave it there.
            assert there["metadata"]["annotations"].pop(SERVE_CONFIG, None)
        assert copy["metadata"].items() <= there["metadata"].items()
        assert without_blanks(here["spec"]) == without_blanks(edits.admitted(created, workload)["spec"])
        assert without_blanks(there["spec"]) == without_blanks(edits.admitted(copy, workload)["spec"])
        assert without_blanks(here["status"]) == without_blanks(edits.mirrored(there))
        return True

    eventually(both_as_expected)


def test_the_manager_creates_nothing_and_the_worker_runs_the_job(manager, worker):
    mirror, real = manager.enqueue(), worker.job()
    head = real.run()
    mirror.expect("Running", jobStatus="RUNNING")
    head.finish("tally-1")
    worker.site.node.finish(real.submitter_pod())
    mirror.expect("Complete", jobStatus="SUCCEEDED")
    manager.expect("tally", "Finished")
    eventually(lambda: not (real.get() or worker.pods()))


def test_preemption_on_the_manager_suspends_the_victim(manager, worker):
    victim = manager.enqueue()
    worker.job().run()
    victim.expect("Running")
    preemptor = manager.enqueue("urgent", "high")
    victim.expect("Suspended")
    worker.job("urgent").run()
    preemptor.expect("Running", jobStatus="RUNNING")
    manager.expect_eviction("tally", "Preempted")
    assert victim.status()["jobDeploymentStatus"] == "Suspended"
    assert not worker.job().clusters()


@pytest.mark.parametrize(("side", "reason"), [("manager", "PodsReadyTimeout"), ("worker", "AdmissionCheck")])
def test_a_timeout_on_either_side_requeues_the_job(manager, worker, side, reason):
    impatient = {"manager": manager, "worker": worker}[side].site
    worker.site.node.hold(worker.namespace)
    mirror, real = manager.enqueue(), worker.job()
    real.expect("Initializing")
    first = real.get()["metadata"]["uid"]
    # Only now, because a Kueue that has just started may leave `managedBy` off a new job.
    impatient.run_kueue(pods_ready_timeout="15s")
    manager.expect_eviction("tally", reason)
    eventually(lambda: (found := real.get()) and found["metadata"]["uid"] != first, timeout=120)
    impatient.run_kueue()
    worker.site.node.release(worker.namespace)
    manager.expect("tally", "Admitted", "PodsReady", but_not=["Evicted"])
    real.run()
    mirror.expect("Running", jobStatus="RUNNING", failed=0)


def test_a_service_is_dispatched_takes_a_new_config_and_is_preempted(manager, worker):
    manager.submit("RayService")
    manager.expect("greeter", "Admitted", "PodsReady")
    head = worker.greeter.head(worker.greeter.settled())
    manager.greeter.edit(serveConfigV2=NEW_CONFIG)
    eventually(lambda: "hello:better" in str(head.received("PUT", PATH)[-1].body))

    preemptor = manager.enqueue("urgent", "high")
    worker.job("urgent").run()
    manager.expect_eviction("greeter", "Preempted")
    assert not edits.holds_quota(manager.greeter.get())
    eventually(lambda: worker.greeter.get() is None and len(worker.pods()) == 4)

    preemptor.delete()
    manager.expect("greeter", "Admitted", "PodsReady")
    worker.greeter.settled()


def test_a_cluster_without_replicas_is_dispatched_and_preempted(manager, worker):
    manager.submit("RayCluster", {"replicas": None, "minReplicas": 2})
    manager.expect("pond", "Admitted", "PodsReady", but_not=["Finished"])
    worker.pond.expect_workers(2)
    eventually(lambda: worker.pond.events("QueueCountMismatch"))
    manager.enqueue("urgent", "high")
    worker.job("urgent").run()
    assert manager.pond.get()["status"]["state"] == "suspended"


def test_run_refuses_a_queue_that_leads_elsewhere(manager, tmp_path, show_on_failure):
    (folder := tmp_path / "project").mkdir()
    kubeconfig = runner_kubeconfig(manager.api, manager.namespace, tmp_path / "kubeconfig")
    with runs(folder, kubeconfig, show_on_failure) as start:
        run = start("mine", "--queue=line", "--", "true")
        assert (run.wait(), manager.api.list("RayJob", manager.namespace)) == (125, [])
    assert "a queue without MultiKueue" in run.err
