"""Gathers the observed state of a RayCronJob."""

from dataclasses import replace
from datetime import tzinfo
from functools import partial

from tzlocal import get_localzone

from rayreconcile.controllers import watches
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cronjob import CronJobState, due_tick, job_name, reconcile_cronjob
from rayreconcile.reconcile.cronjob.jobs import latest_job
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Controller, Reader
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob


def cronjob_controller(
    settings: Settings, local_zone: tzinfo | None = None
) -> Controller[RayCronJob, CronJobState]:
    return Controller(
        "raycronjob-controller",
        RayCronJob,
        observe=partial(observe_cronjob, local_zone=local_zone or get_localzone()),
        reconcile=partial(reconcile_cronjob, settings=settings),
        watches=(watches.PODS,),
    )


async def observe_cronjob(cronjob: RayCronJob, reader: Reader, local_zone: tzinfo) -> CronJobState:
    jobs = await reader.owned(RayJob)
    state = CronJobState(
        now=reader.now, seed=reader.seed, failures=reader.failures, local_zone=local_zone, jobs=jobs
    )
    try:
        tick = due_tick(cronjob, state)
    except ValueError:  # Validation reports it.
        return state
    if tick is None:
        return state
    state = replace(state, job=await reader.get(RayJob, job_name(cronjob, tick)))
    latest = latest_job(jobs)
    if latest and (name := latest.status.ray_cluster_name) and not latest.spec.cluster_selector:
        pods = await reader.all(Pod, {keys.CLUSTER: name})
        state = replace(state, cluster=await reader.get(RayCluster, name), pods=pods)
    return state
