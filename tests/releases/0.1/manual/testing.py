from datetime import timedelta

from rayreconcile import Pod, RayCluster, RayJob
from rayreconcile.testing import Simulator, ray_cluster, ray_job, worker_group


def test_a_finished_job_keeps_its_cluster_for_an_hour():
    world = Simulator()
    job = ray_job("train", shutdown_after_job_finishes=True, ttl_seconds_after_finished=3600)
    world.apply(job)
    world.settle()

    world.finish_job(job)
    world.advance(timedelta(minutes=59))
    assert world.get(RayJob, "train").status.job_deployment_status == "Complete"
    assert world.all(RayCluster)

    world.advance(timedelta(minutes=1))
    assert not world.all(RayCluster)


def test_a_failed_worker_is_replaced():
    world = Simulator()
    world.apply(ray_cluster("pond", worker_group("gpu", replicas=1)))
    world.settle()
    (worker,) = world.all(Pod, {"ray.io/group": "gpu"})

    world.fail_pod(worker)
    world.settle()
    (successor,) = world.all(Pod, {"ray.io/group": "gpu"})
    assert successor.ready and successor.name != worker.name


pytest_plugins = ["rayreconcile.testing.fixtures"]


from rayreconcile.testing.waiting import eventually


def test_a_pod_runs(api, namespace):
    spec = {"containers": [{"name": "main", "image": "any"}]}
    api.create({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec}, namespace)
    eventually(lambda: api.get("Pod", "p", namespace)["status"]["phase"] == "Running")
