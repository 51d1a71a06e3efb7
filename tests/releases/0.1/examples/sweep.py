"""A controller for a new kind. A Sweep runs one RayJob for each value, a few at a time."""

import shlex
import sys

import rayreconcile as rr


class SweepSpec(rr.Model):
    values: tuple[str, ...]
    parallelism: int = 1
    job: rr.RayJobSpec


class SweepStatus(rr.Model):
    succeeded: int = 0
    failed: int = 0


class Sweep(rr.Object):
    resource = rr.Resource("example.com/v1", "Sweep", "sweeps")
    spec: SweepSpec
    status: SweepStatus = SweepStatus()


def reconcile_sweep(sweep: Sweep, children: rr.Children) -> list[rr.Action]:
    jobs = children.of(rr.RayJob)
    stages = [job.status.job_deployment_status for job in jobs.values()]
    failed = stages.count("Failed") + stages.count("ValidationFailed")
    status = SweepStatus(succeeded=stages.count("Complete"), failed=failed)
    room = max(sweep.spec.parallelism - (len(jobs) - status.succeeded - status.failed), 0)
    values = {f"{sweep.name}-{index}": value for index, value in enumerate(sweep.spec.values)}
    due = [name for name in values if name not in jobs][:room]
    return [*rr.update_status(sweep, status), *(start_job(sweep, name, values[name]) for name in due)]


def start_job(sweep: Sweep, name: str, value: str) -> rr.Create:
    entrypoint = f"{sweep.spec.job.entrypoint} {shlex.quote(value)}"
    return rr.create_child(sweep, rr.RayJob, name, spec=sweep.spec.job.to_wire() | {"entrypoint": entrypoint})


SWEEPS = rr.controller(Sweep, reconcile_sweep, owns=[rr.RayJob])

if __name__ == "__main__":
    sys.exit(rr.run_controllers([SWEEPS]))
