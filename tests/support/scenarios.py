"""Stories that must read the same in the simulator and on the real API server.

Each takes something with the simulator's methods. None looks at a moment that real time would soon end.
"""

from datetime import timedelta

from rayreconcile import Job, Pod, RayCluster, RayJob, RayService
from rayreconcile.testing import cluster_spec, ray_cluster, ray_job, ray_service, worker_group

HEAD, WORKER = {"ray.io/node-type": "head"}, {"ray.io/node-type": "worker"}
HOUR = timedelta(hours=1)


def stage(world):
    return world.get(RayJob, "tally").status.job_deployment_status


def a_cluster_scales_heals_and_goes(world):
    world.apply(ray_cluster("pond", worker_group(replicas=2)))
    world.settle()
    assert world.get(RayCluster, "pond").status.state == "ready"

    failed = world.all(Pod, WORKER)[0]
    world.fail_pod(failed)
    world.settle()
    assert [pod.ready for pod in world.all(Pod, WORKER) if pod.name != failed.name] == [True, True]

    world.apply(ray_cluster("pond", worker_group(replicas=1)))
    world.settle()
    assert len(world.all(Pod, WORKER)) == 1

    world.delete(world.get(RayCluster, "pond"))
    world.settle()
    assert not world.all(Pod)


def an_autoscaled_group_outlasts_its_manifest(world):
    manifest = ray_cluster("pond", worker_group(replicas=None), enable_in_tree_autoscaling=True)
    world.apply(manifest)
    world.settle()
    assert not world.all(Pod, WORKER)

    world.patch(manifest, [{"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": 2}])
    world.settle()
    world.apply(manifest)
    world.settle()
    assert world.get(RayCluster, "pond").spec.worker_group_specs[0].replicas == 2
    assert len(world.all(Pod, WORKER)) == 2


def a_cluster_waits_for_its_pods(world):
    world.hold_pods(starting=True)
    world.apply(ray_cluster("pond"))
    world.settle()
    assert world.get(RayCluster, "pond").status.state != "ready"
    world.hold_pods()
    world.settle()
    assert world.get(RayCluster, "pond").status.state == "ready"


def a_job_succeeds_and_its_cluster_expires(world):
    job = ray_job("tally", shutdown_after_job_finishes=True, ttl_seconds_after_finished=2)
    world.apply(job)
    world.settle()
    assert stage(world) == "Running"
    world.finish_job(job)
    world.advance(HOUR)
    assert stage(world) == "Complete"
    assert not world.all(RayCluster)
    assert world.get(Job, "tally").status.is_true("Complete")


def a_failing_job_is_retried_once(world):
    job = ray_job("tally", submission_mode="HTTPMode", backoff_limit=1)
    world.apply(job)
    for expected in ("Running", "Failed"):
        world.settle()
        world.finish_job(job, "FAILED", "out of memory")
        world.settle()
        assert stage(world) == expected
    assert world.get(RayJob, "tally").status.failed == 2


def a_job_is_suspended_when_its_last_pod_is_gone(world):
    job = ray_job("tally", shutdown_after_job_finishes=True)
    world.apply(job)
    world.settle()
    world.hold_pods(stopping=True)
    world.patch(job, {"spec": {"suspend": True}})
    world.settle()
    assert stage(world) == "Suspending"

    world.hold_pods()
    world.settle()
    assert (stage(world), world.all(Pod)) == ("Suspended", [])

    world.patch(job, {"spec": {"suspend": False}})
    world.settle()
    assert stage(world) == "Running"


def a_service_moves_to_a_new_cluster(world):
    world.apply(ray_service("greeter", ray_cluster_deletion_delay_seconds=1))
    world.settle()
    (first,) = world.all(RayCluster)

    newer = cluster_spec(ray_version="2.62.0")
    world.apply(ray_service("greeter", ray_cluster_deletion_delay_seconds=1, ray_cluster_config=newer))
    world.advance(HOUR)
    (second,) = world.all(RayCluster)
    assert second.name != first.name
    assert world.get(RayService, "greeter").status.active_service_status.ray_cluster_name == second.name


SCENARIOS = [
    a_cluster_scales_heals_and_goes,
    an_autoscaled_group_outlasts_its_manifest,
    a_cluster_waits_for_its_pods,
    a_job_succeeds_and_its_cluster_expires,
    a_failing_job_is_retried_once,
    a_job_is_suspended_when_its_last_pod_is_gone,
    a_service_moves_to_a_new_cluster,
]
