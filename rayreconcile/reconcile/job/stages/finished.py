"""What follows the end of a job: stopping what still runs, and deleting what the spec says."""

from datetime import timedelta

from rayreconcile.actions import Action, Delete, Patch, StopJob
from rayreconcile.reconcile.job.attempt import Attempt, Step
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.job.questions import given_up_in_silence, job_question, stopping_until
from rayreconcile.reconcile.job.stages.running import with_report
from rayreconcile.reconcile.job.stages.teardown import delete_cluster
from rayreconcile.reconcile.job.state import Stage
from rayreconcile.reconcile.job.submitter.ending import end_submitter
from rayreconcile.reconcile.observation import Answered
from rayreconcile.reconcile.policy import policy_of
from rayreconcile_api.v1.job import DeletionCondition


def clean_up(attempt: Attempt) -> Step:
    return _stop_in_ray(attempt).also(retire=[*end_submitter(attempt), *apply_policies(attempt)])


def apply_policies(attempt: Attempt) -> list[Action]:
    """Of the policies that are due, only the one that deletes most is applied."""
    ended = attempt.status.end_time or attempt.status.start_time or attempt.now
    schedule = [(policy, ended + timedelta(seconds=delay)) for policy, delay in policies(attempt)]
    # An option, because Kueue allows no `deletionRules`.
    if not attempt.problem and (kept_for := policy_of(attempt.job).keep_finished_for):
        schedule.append(("DeleteSelf", ended + kept_for))
    due = {policy for policy, time in schedule if time <= attempt.now}
    later = attempt.wake_at(*(time for _, time in schedule))
    if "DeleteSelf" in due:
        return [Delete(attempt.job.ref)]
    if "DeleteCluster" in due:
        return [*delete_cluster(attempt), *later]
    return [*(_suspend_workers(attempt) if "DeleteWorkers" in due else ()), *later]


def policies(attempt: Attempt) -> list[tuple[str, int]]:
    """Those that apply to this outcome, each with its delay in seconds."""
    spec, strategy = attempt.spec, attempt.spec.deletion_strategy
    if strategy and strategy.deletion_rules:
        rules = (rule for rule in strategy.deletion_rules if _matches(rule.condition, attempt))
        return [(rule.policy, rule.condition.ttl_seconds) for rule in rules]
    if strategy:
        succeeded = attempt.stage == Stage.COMPLETE and attempt.status.job_status == "SUCCEEDED"
        chosen = strategy.on_success if succeeded else strategy.on_failure
        return [(chosen.policy, spec.ttl_seconds_after_finished)] if chosen else []
    if spec.shutdown_after_job_finishes and not spec.cluster_selector:
        policy = "DeleteSelf" if attempt.settings.delete_job_after_finish else "DeleteCluster"
        return [(policy, spec.ttl_seconds_after_finished)]
    return []


def _matches(condition: DeletionCondition, attempt: Attempt) -> bool:
    """No rule can name a job that someone stopped, so it counts as failed."""
    if (attempt.stage, attempt.status.job_status) == (Stage.COMPLETE, "STOPPED"):
        return condition.job_status != "SUCCEEDED"
    if condition.job_status:
        return condition.job_status == attempt.status.job_status
    return condition.job_deployment_status == attempt.stage


def _suspend_workers(attempt: Attempt) -> list[Action]:
    cluster = attempt.own_cluster
    if cluster is None or cluster.spec.enable_in_tree_autoscaling:
        return []
    operations = [
        {"op": "add", "path": f"/spec/workerGroupSpecs/{index}/suspend", "value": True}
        for index, group in enumerate(cluster.spec.worker_group_specs)
        if not group.suspend
    ]
    version = cluster.metadata.resource_version
    return (
        [Patch(cluster.ref, operations, resource_version=version, subject="RayCluster")] if operations else []
    )


def _stop_in_ray(attempt: Attempt) -> Step:
    until, query, answer = stopping_until(attempt), job_question(attempt), attempt.observed.answer
    if not (until and query):
        return attempt.stay()
    if not isinstance(answer, Answered):
        return attempt.stay(*attempt.wake_at(until))
    report = answer.value
    stop = [] if report.status in TERMINAL else [StopJob(query)]
    if not given_up_in_silence(attempt):
        return with_report(attempt, report).stay(message=attempt.status.message).also(retire=stop)
    # On a later head the id may be another job's.
    ours = attempt.status.ray_job_info.start_time in (None, report.start_time)
    return attempt.stay(*attempt.wake_at(until)).also(retire=stop if ours else [])
