"""Gathers the observed state of a RayJob."""

from dataclasses import replace
from functools import partial

from rayreconcile.controllers import watches
from rayreconcile.controllers.prerequisites import observe_gang
from rayreconcile.dashboard import Dashboards
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod import sizes
from rayreconcile.reconcile.cluster.spec import head_service_name
from rayreconcile.reconcile.job import reconcile_job
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.cluster import service_name
from rayreconcile.reconcile.job.kept_log import (
    kept_log_name,
    lines_to_keep,
    log_question,
    submitter_questions,
)
from rayreconcile.reconcile.job.questions import awaits_cluster, job_question, session_question
from rayreconcile.reconcile.job.state import JobState, Stage
from rayreconcile.reconcile.job.submitter.progress import job_has_ended
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.controller import Controller, Reader, find
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.kubernetes import ConfigMap, Job, Pod, Service, SubmitterPod
from rayreconcile_api.v1 import RayCluster, RayJob


def job_controller(settings: Settings, dashboards: Dashboards) -> Controller[RayJob, JobState]:
    return Controller(
        "rayjob-controller",
        RayJob,
        observe=partial(observe_job, settings=settings, dashboards=dashboards),
        reconcile=partial(reconcile_job, settings=settings),
        watches=(watches.PODS, watches.SERVICES, watches.JOBS, watches.SUBMITTER_PODS),
    )


async def observe_job(job: RayJob, reader: Reader, settings: Settings, dashboards: Dashboards) -> JobState:
    state = JobState(now=reader.now, seed=reader.seed, failures=reader.failures)
    if skip_if_managed_elsewhere(job.spec.managed_by):
        return state
    state = replace(state, gang_objects=await observe_gang(job, reader, settings))
    if not job.status.ray_cluster_name:
        return state
    state = await _children(job, reader, state)
    attempt = Attempt(job, state, settings)
    if awaits_cluster(attempt):
        reader.take_as_progress(Pod, Service)
    if question := job_question(attempt):
        state = replace(state, answer=dashboards.answer(question, reader))
    if session := session_question(attempt):
        state = replace(state, session=dashboards.answer(session, reader))
        state = replace(state, namesake=await find(reader, Job, job.name))
        if state.cluster and not job.spec.submitter_pod_template:
            trial = sizes.trial_pod(sizes.SUBMITTER_SIZE, state.cluster)
            state = replace(state, trial_refusal=await reader.refusal(trial))
    if attempt.stage == Stage.RUNNING and attempt.own_cluster:
        state = replace(state, service=await find(reader, Service, service_name(job)))
    if (lines := lines_to_keep(attempt)) and await _log_is_due(job, reader):
        if log := log_question(attempt, lines):
            state = replace(state, log=dashboards.answer(log, reader))
        pods = await _pods_of(job, state.submitter, reader) if state.submitter else state.pods
        copies = (dashboards.answer(each, reader) for each in submitter_questions(attempt, pods, lines))
        state = replace(state, submitter_logs=tuple(copies))
    return state


async def _log_is_due(job: RayJob, reader: Reader) -> bool:
    """ConfigMaps are read by name and never cached. KubeRay's role forbids them, and then we do without."""
    try:
        return await reader.fetch(ConfigMap, kept_log_name(job.status.ray_cluster_name)) is None
    except ApiError as error:  # No other error may stop the pass either: it has a cluster to delete.
        return error.code != 403


async def _children(job: RayJob, reader: Reader, state: JobState) -> JobState:
    name, running = job.status.ray_cluster_name, job.status.job_deployment_status == Stage.RUNNING
    # The absence of a running job's cluster fails the job, so it must be certain.
    cluster = await (find(reader, RayCluster, name) if running else reader.get(RayCluster, name))
    submitter = next(iter(await reader.owned(Job)), None)
    active = submitter and (submitter.terminating or not job_has_ended(submitter))
    return replace(
        state,
        cluster=cluster,
        pods=await reader.all(Pod, {keys.CLUSTER: name}),
        cluster_service=await reader.get(Service, head_service_name(cluster)) if cluster else None,
        submitter=submitter,
        submitter_pods=await _pods_of(job, submitter, reader) if submitter and active else (),
    )


async def _pods_of(job: RayJob, submitter: Job, reader: Reader) -> tuple[SubmitterPod, ...]:
    return tuple(filter(submitter.owns, await reader.all(SubmitterPod, {keys.ORIGIN_NAME: job.name})))
