from rayreconcile import RayJob
from rayreconcile.testing import Simulator, ray_job

world = Simulator()
world.apply(job := ray_job("train", backoff_limit=1))
world.settle()
world.finish_job(job, "FAILED")
world.settle()
assert world.get(RayJob, "train").status.job_deployment_status == "Running"  # The second attempt.
