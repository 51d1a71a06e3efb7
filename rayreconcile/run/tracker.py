"""The RayJob of one `run`: makes it, keeps up with it through broken connections, and cleans up after it."""

import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import anyio
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential

from rayreconcile.actions import Delete, Patch
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.state import ENDED, Stage
from rayreconcile.run.manifest import SUBMISSION_SECONDS, Launch
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.run.waiting import pods_of, what_it_waits_for
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.requests import Request, request_for
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayJob

Result = TypeVar("Result")

SHORTEST_PAUSE, LONGEST_PAUSE = 0.2, 2
CLEAN_UP_SECONDS = 45
SHUTDOWN_SECONDS = 10
"""How long we watch pods that are being deleted. They need no more from us."""
_BEFORE_SUBMISSION = (Stage.INITIALIZING, Stage.WAITING, Stage.RUNNING)


def attempt_of(job: RayJob) -> object:
    """It changes when the job starts afresh, as after a preemption."""
    return job.status.ray_cluster_name, job.status.start_time


def wanted_deadline(job: RayJob, waited: float) -> int | None:
    """A new `preRunningDeadlineSeconds`, if one is due.

    It is kept ahead while a live client waits, so that only a job without one fails. It is put back once Ray
    has the job, because it counts again from the start of the next attempt.
    """
    current, stage = job.spec.pre_running_deadline_seconds, job.status.job_deployment_status
    if current is None:  # The CRD of KubeRay before v1.6 drops it.
        return None
    if stage in _BEFORE_SUBMISSION and not job.status.job_status:
        return int(waited) + SUBMISSION_SECONDS if current < waited + SUBMISSION_SECONDS * 0.9 else None
    return SUBMISSION_SECONDS if current != SUBMISSION_SECONDS and stage not in ENDED else None


class Tracker:
    def __init__(self, client: Client, launch: Launch, terminal: Terminal) -> None:
        self._client = client
        self._launch = launch
        self._terminal = terminal
        self.job = RayJob.model_validate(launch.manifest)
        """As last seen."""
        self._attempt, self._attempt_seen = attempt_of(self.job), time.time()
        self._refused = False

    async def create(self) -> None:
        """The name was free a moment ago, so a job that has it now is ours, whose reply was lost."""
        request = Request("POST", RayJob.resource.path(self.job.namespace), self._launch.manifest)
        sent = 0

        async def send() -> None:
            nonlocal sent
            sent += 1
            try:
                self.job = RayJob.model_validate_json(await self._client.send(request))
            except ApiError as error:
                if not (error.reason == "AlreadyExists" and sent > 1):
                    raise
                await self._read()

        try:
            await self._patiently(send)
        except ApiError:
            self._refused = True  # So a job of that name is another's.
            raise

    async def refresh(self) -> RayJob:
        """Waits for as long as the API server cannot be reached. Raises `RunError` if the job is deleted."""
        await self._patiently(self._read)
        if self._attempt != attempt_of(self.job):
            self._attempt, self._attempt_seen = attempt_of(self.job), time.time()
        # Our clock may be behind the operator's, or we may have been cut off when the attempt began.
        began = self.job.status.start_time
        waited = time.time() - min(self._attempt_seen, began.timestamp() if began else self._attempt_seen)
        if self._launch.renews_deadline and (seconds := wanted_deadline(self.job, waited)):
            await self.patch({"preRunningDeadlineSeconds": seconds})
        return self.job

    async def until(self, condition: Callable[[RayJob], object], *, explain: bool = False) -> RayJob:
        """Polls, ever more slowly while nothing changes. With `explain` it says what the job waits for."""
        pause, version = SHORTEST_PAUSE, ""
        while not condition(job := await self.refresh()):
            changed, version = job.metadata.resource_version != version, job.metadata.resource_version
            pause = SHORTEST_PAUSE if changed else min(pause * 1.1, LONGEST_PAUSE)
            if explain:
                with suppress(ApiError):
                    self._terminal.status(await what_it_waits_for(self._client, job))
            await anyio.sleep(pause)
        return job

    async def patch(self, spec: Json) -> None:
        request = request_for(Patch(self.job.ref, {"spec": spec}))
        self.job = RayJob.model_validate_json(await self._patiently(lambda: self._client.send(request)))

    async def clean_up(self) -> None:
        """Of a job that has ended only the cluster goes, so that its kept lines stay. Others are deleted."""
        job, told = self.job, False
        if self._refused:
            return
        with anyio.move_on_after(CLEAN_UP_SECONDS), suppress(ApiError):
            try:
                if job.status.job_deployment_status not in ENDED:
                    await self._patiently(lambda: self._client.send(request_for(Delete(job.ref))))
                elif job.spec.ttl_seconds_after_finished:
                    await self.patch({"ttlSecondsAfterFinished": 0})
            except ApiError as error:
                if not (error.not_found or error.code == 409):  # The conflict is with a successor's UID.
                    raise
            told = True
            await self._await_the_pods()
            return
        where = f"-n {job.namespace}"
        self._terminal.say(
            f"The operator has not removed the job's pods yet. See: kubectl get pods {where}"
            if told
            else f"Could not clean up. Do it with: kubectl delete rayjob {job.name} {where}"
        )

    async def _await_the_pods(self) -> None:
        selector, patience = (
            f"{keys.CLUSTER}={self.job.status.ray_cluster_name}",
            time.time() + SHUTDOWN_SECONDS,
        )
        while self.job.status.ray_cluster_name and not self.job.spec.cluster_selector:
            pods = await self._patiently(lambda: pods_of(self._client, self.job.namespace, selector))
            if not pods or (all(pod.terminating for pod in pods) and time.time() > patience):
                return
            await anyio.sleep(2 * SHORTEST_PAUSE)

    async def _read(self) -> None:
        stored = await self._client.read(self.job.ref)
        found = RayJob.salvage(json.loads(stored)) if stored else None
        if found is None or found.terminating or self.job.uid not in ("", found.uid):
            raise RunError(f"RayJob {self.job.name} was deleted")
        self.job = found

    async def _patiently(self, request: Callable[[], Awaitable[Result]]) -> Result:
        """Only the API server's own refusal is final. Credentials may be renewed meanwhile."""

        def may_pass(error: BaseException) -> bool:
            if not isinstance(error, ApiError):
                return False
            from_a_proxy = str(error).startswith(f"HTTP {error.code}: ")
            return error.transient or error.code == 401 or from_a_proxy

        def report(state: RetryCallState) -> None:
            if state.attempt_number == 2 and state.outcome:
                self._terminal.status(f"Trying again: {state.outcome.exception()}")

        pauses = wait_exponential(SHORTEST_PAUSE, max=2 * LONGEST_PAUSE)
        tries = AsyncRetrying(retry=retry_if_exception(may_pass), wait=pauses, before_sleep=report)
        async for attempt in tries:
            with attempt:
                result = await request()
        if attempt.retry_state.attempt_number > 2:
            self._terminal.say("The API server answers again")
        return result
