"""One `run` from its RayJob's creation to its exit status.

The RayJob is in `InteractiveMode`: the operator makes the cluster, and we upload and submit. It stays the
authority on how the job ended, because Ray also reports a failure when a preemption takes its pods away.
"""

import re
import secrets
from contextlib import aclosing, suppress
from dataclasses import dataclass

import anyio

from rayreconcile.dashboard.following import Output
from rayreconcile.dashboard.remote import GoneError, JobDetails, RemoteDashboard, job_path
from rayreconcile.racing import race
from rayreconcile.reconcile.job.state import ENDED, Reason, Stage
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.run.delivery import deliver
from rayreconcile.run.folder import Package
from rayreconcile.run.manifest import Launch
from rayreconcile.run.terminal import ProgramOutput, RunError, Terminal
from rayreconcile.run.tracker import Tracker, attempt_of
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile_api.v1 import RayJob

OPERATOR_SECONDS = 30
"""How long the operator may take to notice what Ray has told us."""
STOP_SECONDS = 8
LAST_READS = 8
PAUSE_SECONDS = 1
_UNDER_WAY = (Stage.WAITING, Stage.RUNNING)
_EXIT_CODE = re.compile(r"entrypoint command failed with exit code (-?\d+)")


def exit_status(job: RayJob, details: JobDetails | None) -> int:
    """The program's, as a shell reports it. Raises `RunError` if the job ended without one."""
    status = job.status
    state, message = (
        (details.status, details.message or "") if details else (status.job_status, status.message)
    )
    if state == "SUCCEEDED":
        return 0
    stated = _EXIT_CODE.search(message)
    if code := (details and details.driver_exit_code) or (stated and int(stated[1])):
        return code if code > 0 else 128 - code
    if status.reason not in ("", Reason.APP_FAILED):
        raise RunError(f"RayJob {job.name} failed ({status.reason}): {status.message}")
    raise RunError("the job was stopped" if state == "STOPPED" else f"the job failed: {message.strip()}")


@dataclass
class _Submission:
    """The job on one attempt's cluster."""

    job_id: str
    dashboard: RemoteDashboard
    program: ProgramOutput
    output: Output
    accepted: bool = False
    details: JobDetails | None = None
    """Set once the job has ended in Ray and all its output is shown."""
    loss: str = ""
    """Why the rest of the output cannot be had."""


class Session:
    def __init__(self, client: Client, launch: Launch, package: Package, terminal: Terminal) -> None:
        self._client = client
        self._launch = launch
        self._package = package
        self._terminal = terminal
        self._tracker = Tracker(client, launch, terminal)
        self._left_running = False

    async def run(self, *, detach: bool) -> int:
        """If it is cancelled, it stops the job and cleans up first."""
        try:
            await self._tracker.create()
            job = self._tracker.job
            self._terminal.say(
                f"Created RayJob {job.name} in the namespace {job.namespace} ({self._package})"
            )
            while (status := await self._attempt(detach)) is None:
                self._terminal.say("The job has lost its cluster, as by a preemption. It will start again")
            return status
        finally:
            if not self._left_running:
                with anyio.CancelScope(shield=True):
                    await self._tracker.clean_up()

    async def _attempt(self, detach: bool) -> int | None:
        """The exit status, or None if the job is to start afresh."""
        ready = (*_UNDER_WAY, *ENDED, Stage.VALIDATION_FAILED)
        job = await self._tracker.until(lambda seen: _stage(seen) in ready, explain=True)
        if _stage(job) not in _UNDER_WAY:
            return exit_status(job, None)
        async with aclosing(RemoteDashboard(self._client, job.namespace, job.status.ray_cluster_name)) as ray:
            job_id = _job_id(job)
            program = ProgramOutput(job_id, self._launch.submission["entrypoint"], self._terminal.output)
            submission = _Submission(job_id, ray, program, Output(ray, job_id, program.take))
            try:
                return await self._see_through(submission, attempt_of(job), detach)
            except BaseException as error:
                if isinstance(error, ApiError) and self._tracker.job.spec.job_id == job_id:
                    self._leave_running("The job runs on")  # Its work must not be lost with our access.
                    raise
                with anyio.move_on_after(STOP_SECONDS, shield=True):
                    await self._stop(submission, show=not isinstance(error, OSError))
                raise

    async def _see_through(self, submission: _Submission, attempt: object, detach: bool) -> int | None:
        def is_over(job: RayJob) -> bool:
            return attempt_of(job) != attempt or _stage(job) not in _UNDER_WAY

        await race(lambda: self._work(submission, detach), lambda: self._tracker.until(is_over))
        with anyio.move_on_after(OPERATOR_SECONDS):
            await self._tracker.until(lambda job: is_over(job) or (detach and job.status.job_status))
        job = await self._tracker.refresh()
        over, same = is_over(job), attempt_of(job) == attempt
        ended_in_ray = same and _stage(job) in ENDED and bool(job.status.job_status)
        if detach and (ended_in_ray or (submission.accepted and not over)):
            self._leave_running("Submitted")
            self._terminal.output(f"{job.name}\n".encode())
            return 0
        if ended_in_ray:
            await self._read_the_rest(submission)
        if rays_log := submission.program.finish():
            self._terminal.say(rays_log)
        details = submission.details
        if details and details.status == "SUCCEEDED":
            return 0
        if over and not (same and _stage(job) in ENDED):
            return None
        if submission.loss:
            self._terminal.say(f"The end of the output may be missing: {submission.loss}")
        if not (over or details):
            raise RunError(f"the job is lost: {submission.loss}")
        return exit_status(job, details)

    async def _work(self, submission: _Submission, detach: bool) -> None:
        request = self._launch.submission | {"submission_id": submission.job_id}
        try:
            await deliver(submission.dashboard, self._package, request, self._terminal)
            submission.accepted = True
            # Only now: KubeRay has no deadline for a job whose id is set and never submitted.
            await self._tracker.patch({"jobId": submission.job_id})
            if not detach:
                installing = ", and installs its packages first" if "pip" in request["runtime_env"] else ""
                self._terminal.say(f"Ray has the job{installing}")
                submission.details = await submission.output.follow(self._report)
        except GoneError as error:
            submission.loss = str(error)

    def _leave_running(self, news: str) -> None:
        job, self._left_running = self._tracker.job, True
        self._terminal.say(f"{news}. See its output with: rayreconcile logs -f {job.name} -n {job.namespace}")

    def _report(self, trouble: str) -> None:
        self._terminal.status(f"Waiting for the output: {trouble}")

    async def _read_the_rest(self, submission: _Submission) -> None:
        """Only failures while the API server can be reached count, since `refresh` waits for that."""
        for _ in range(0 if submission.details else LAST_READS):
            try:
                details = await submission.output.copy()
                submission.details, submission.loss = details if details.ended else None, ""
                return
            except GoneError as error:
                submission.loss = str(error)
                return
            except ApiError as error:
                submission.loss = str(error)
            await anyio.sleep(PAUSE_SECONDS)
            await self._tracker.refresh()

    async def _stop(self, submission: _Submission, *, show: bool) -> None:
        """The operator would stop it too, but only once it knows the id, and without its last words."""
        if submission.details or submission.loss:
            return
        with suppress(ApiError, GoneError, OSError):
            await submission.dashboard.call("POST", f"{job_path(submission.job_id)}/stop")
            if show:
                await submission.output.follow()
                submission.program.finish()


def _stage(job: RayJob) -> str:
    return job.status.job_deployment_status


def _job_id(job: RayJob) -> str:
    """After a preemption KubeRay looks only for the old id. A shared cluster refuses one that it has seen."""
    reusable = "" if job.spec.cluster_selector else job.spec.job_id
    return job.status.job_id or reusable or next(fresh_names(f"{job.name}-", secrets.randbits(64)))
