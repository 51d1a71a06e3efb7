"""Shows a RayJob's output, attempt by attempt, from wherever most of it is left."""

import json
from contextlib import aclosing, suppress
from dataclasses import dataclass

import anyio

from rayreconcile.dashboard.following import Output
from rayreconcile.dashboard.remote import GoneError, JobDetails, RemoteDashboard, is_lasting
from rayreconcile.limits import LARGEST_KEPT_LOG
from rayreconcile.racing import race
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.attempt import stopped_job_id
from rayreconcile.reconcile.job.kept_log import DATA_KEY, kept_log_name
from rayreconcile.reconcile.job.state import ENDED, Stage
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.run import stored_output
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile_api.kubernetes import ConfigMap
from rayreconcile_api.meta import Ref
from rayreconcile_api.v1 import RayJob

POLL_SECONDS = 0.5
_SPARE_READS = 2
_LAST_STAGES = (*ENDED, Stage.VALIDATION_FAILED)


@dataclass(frozen=True)
class Submission:
    """Where an attempt's job is, or was, in Ray."""

    cluster_name: str
    job_id: str


def latest_submission(job: RayJob) -> Submission | None:
    """None until the job may have reached Ray. Before that, its id could be another job's."""
    status, selected = job.status, job.spec.cluster_selector.get(keys.CLUSTER)
    if status.dashboard_url and status.job_id:
        return Submission(status.ray_cluster_name, status.job_id)
    return Submission(selected, stopped_job_id(job)) if selected and stopped_job_id(job) else None


class Logs:
    def __init__(
        self, client: Client, job: Ref, terminal: Terminal, *, follow: bool, tail: int | None
    ) -> None:
        self._client = client
        self._terminal = terminal
        self._follow = follow
        self._tail = tail
        """It applies only to what is there at the start."""
        self._job = RayJob.model_validate({"metadata": {"name": job.name, "namespace": job.namespace}})
        self._done: set[Submission] = set()
        self._kept_done: set[str] = set()
        self._recent = bytearray()
        """The end of what has been shown of the present attempt."""
        self._found = False
        self._hindrance = ""

    async def show(self) -> None:
        """Raises `RunError`, with the reason, if there is no output."""
        await self._refresh()
        if skip_if_managed_elsewhere(self._job.spec.managed_by):
            raise RunError(
                f"{self._job.spec.managed_by} runs this job elsewhere: use that cluster's kubeconfig"
            )
        job = self._job
        await self._show_what_is_new(latest_submission(job))
        self._tail = None
        while self._follow and job.status.job_deployment_status not in _LAST_STAGES:
            if self._job.status.job_deployment_status not in (Stage.RUNNING, Stage.RETRYING, *_LAST_STAGES):
                self._terminal.status(_state(self._job))
            await self._poll()
            earlier, job = job, self._job
            if _progress(job) != _progress(earlier):
                await self._show_what_is_new(latest_submission(job))
        if not self._found:
            raise RunError(self._absence())

    async def _show_what_is_new(self, latest: Submission | None) -> None:
        own_name = latest and kept_log_name(latest.cluster_name)
        earlier = [each for each in await self._kept() if each.name not in (own_name, *self._kept_done)]
        self._kept_done.update(each.name for each in earlier)
        for kept in earlier if self._tail is None else ():
            self._show_kept(kept)
        if latest and latest not in self._done:
            self._done.add(latest)
            self._kept_done.add(kept_log_name(latest.cluster_name))
            await self._show_submission(latest)
        if earlier and self._tail is not None:
            if not self._found:
                self._show_kept(earlier.pop())
            self._terminal.status("Without --tail, earlier attempts are shown too" if earlier else "")

    async def _show_submission(self, submission: Submission) -> None:
        self._recent.clear()
        if self._found:
            self._terminal.say(f"--- The attempt on {submission.cluster_name} ---")
        try:
            async with aclosing(
                RemoteDashboard(self._client, self._job.namespace, submission.cluster_name)
            ) as ray:
                await self._copy_from_ray(Output(ray, submission.job_id, self._write), submission)
        except (ApiError, GoneError) as error:
            self._hindrance = str(error)
            await self._show_what_is_left(submission)
            if self._follow and is_lasting(error) and self._is_running(submission):
                raise RunError(f"cannot follow the job: {error}") from error

    async def _copy_from_ray(self, output: Output, submission: Submission) -> None:
        details = None
        if self._follow and self._is_running(submission):
            details = await race(lambda: self._follow_in_ray(output), lambda: self._outlast(submission))
            for _ in range(_SPARE_READS):  # A connection may also break just as the job ends.
                with suppress(ApiError):
                    details = details or await output.copy(tail=self._tail)
        elif self._tail is not None:
            details = await output.copy_only(self._tail)
        details = details or await output.copy(tail=self._tail)
        self._found |= bool(details.driver_node_id)

    async def _follow_in_ray(self, output: Output) -> JobDetails:
        while True:
            try:
                if self._tail is not None:
                    await output.copy(tail=self._tail)
                    self._tail = None
                return await output.follow(self._report)
            except (ApiError, GoneError) as error:
                if is_lasting(error):
                    raise
                # Ray may not have the job yet. If it is lost, the RayJob will say so.
                self._report(str(error))
            await anyio.sleep(POLL_SECONDS)

    async def _outlast(self, submission: Submission) -> None:
        while self._is_running(submission):
            await self._poll()
        await anyio.sleep(POLL_SECONDS)  # A stream that is open may still bring the last lines.

    def _report(self, trouble: str) -> None:
        self._terminal.status(f"Waiting for the output: {trouble}")

    async def _show_what_is_left(self, submission: Submission) -> None:
        name = kept_log_name(submission.cluster_name)
        kept = next((each for each in await self._kept() if each.name == name), None)
        if self._recent:
            rest = stored_output.continuation(bytes(self._recent), _text(kept)) if kept else None
            if rest is None:
                news = "Output may be missing here" if kept else "Nothing further can be read"
                self._terminal.say(f"--- {news}: {self._hindrance} ---")
            self._write(_text(kept) if rest is None else rest)
            return
        log = b""
        with suppress(ApiError):
            log = await stored_output.submitter_log(self._client, self._job, submission.job_id)
        if log and stored_output.reaches_the_end(log, _text(kept)):
            self._terminal.say(f"--- The submitter's log, since {self._hindrance} ---")
            self._found = True
            self._write(stored_output.last_lines(log, self._tail))
        elif kept:
            self._show_kept(kept)
        elif self._found:
            self._terminal.say(f"--- Nothing is left of it: {self._hindrance} ---")

    def _show_kept(self, kept: ConfigMap) -> None:
        outcome, self._found = kept.annotations.get(keys.OUTCOME), True
        self._terminal.say(f"--- The last lines of an attempt ({outcome}), from ConfigMap {kept.name} ---")
        text = stored_output.last_lines(_text(kept), self._tail)
        self._write(text if not text or text.endswith(b"\n") else text + b"\n")

    def _write(self, piece: bytes) -> None:
        self._found |= bool(piece)
        self._recent += piece
        del self._recent[: -2 * LARGEST_KEPT_LOG]
        self._terminal.output(piece)

    async def _kept(self) -> list[ConfigMap]:
        try:
            return await stored_output.kept_logs(self._client, self._job)
        except ApiError as error:
            self._terminal.status(f"The lines that the operator may have kept cannot be read: {error}")
            return []

    def _is_running(self, submission: Submission) -> bool:
        stage = self._job.status.job_deployment_status
        return stage in (Stage.RUNNING, Stage.SUSPENDING) and latest_submission(self._job) == submission

    async def _poll(self) -> None:
        await anyio.sleep(POLL_SECONDS)
        try:
            await self._refresh()
        except ApiError as error:
            if is_lasting(error):
                raise RunError(str(error)) from error
            self._terminal.status(f"Trying again: {error}")

    async def _refresh(self) -> None:
        known, stored = self._job, await self._client.read(self._job.ref)
        found = RayJob.salvage(json.loads(stored)) if stored else None
        if found is None or known.uid not in ("", found.uid):
            fate = "was deleted" if known.uid else f"does not exist in the namespace {known.namespace}"
            raise RunError(f"RayJob {known.name} {fate}")
        self._job = found
        if latest_submission(found) is None:  # An id that never reached Ray comes again after a suspension.
            self._done.clear()

    def _absence(self) -> str:
        job = self._job
        if job.status.job_deployment_status not in _LAST_STAGES:
            cause = self._hindrance and f" ({self._hindrance})"
            return f"there is no output yet{cause}, and -f waits for it. {_state(job)}"
        if not self._hindrance:
            return f"there is no output, since the entrypoint never ran. {_state(job)}"
        hint = "" if job.spec.cluster_selector else f", and no lines were kept (see {keys.KEEP_LOG_LINES})"
        return f"the output cannot be read: {self._hindrance}{hint}. {_state(job)}"


def _progress(job: RayJob) -> object:
    return job.status.job_deployment_status, latest_submission(job)


def _text(kept: ConfigMap | None) -> bytes:
    return kept.data.get(DATA_KEY, "").encode() if kept else b""


def _state(job: RayJob) -> str:
    stage, message = job.status.job_deployment_status or "new", job.status.message.strip()
    return f"RayJob {job.name} is {stage}" + (message and f": {message}")
