from rayreconcile import Pod, RayCluster, RayJob
from rayreconcile.testing import Simulator, ray_cluster, ray_job, worker_group
from rayreconcile_api.kubernetes import Ingress
from tests.support.examples import EXAMPLES, example

sweep, house_rules = example("sweep"), example("house_rules")


def test_a_sweep_runs_every_value_and_never_too_many():
    world = Simulator(controllers=[sweep.SWEEPS])
    world.apply((EXAMPLES / "sweep.yaml").read_text())
    world.settle()
    first, second = world.all(RayJob)
    world.finish_job(first, "FAILED")
    world.settle()
    world.finish_job(second)
    world.finish_job(world.get(RayJob, "rates-2"))
    world.settle()
    assert [job.spec.entrypoint.split()[-1] for job in world.all(RayJob)] == ["0.1", "0.01", "0.001"]
    assert world.get(sweep.Sweep, "rates").status.to_wire() == {"succeeded": 2, "failed": 1}


def test_a_deleted_sweep_leaves_nothing():
    world = Simulator(controllers=[sweep.SWEEPS])
    world.apply((EXAMPLES / "sweep.yaml").read_text())
    world.settle()
    assert len(world.all(Pod)) == 2
    world.delete(world.get(sweep.Sweep, "rates"))
    world.settle()
    assert world.all(RayJob) == world.all(RayCluster) == world.all(Pod) == []


def test_every_ray_pod_gets_one_shipper():
    world = Simulator(reconcilers=house_rules.RECONCILERS)
    world.apply(ray_cluster("pond", worker_group(replicas=3)), ray_job("tally", submission_mode="HTTPMode"))
    world.settle()
    containers = [[each.name for each in pod.spec.containers] for pod in world.all(Pod)]
    assert containers == [["ray", "log-shipper"]] * 6


def test_a_refused_ingress_is_reported_once_and_stops_nothing():
    manifest = ray_cluster("pond").manifest()
    manifest["spec"]["headGroupSpec"]["enableIngress"] = True
    world = Simulator(reconcilers=house_rules.RECONCILERS)
    world.apply(manifest)
    world.settle()
    assert world.get(RayCluster, "pond").status.state == "ready"
    assert not world.all(Ingress)
    assert [event.reason for event in world.events].count("IngressRefused") == 1
