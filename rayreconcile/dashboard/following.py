"""Copies a Ray job's output, each byte exactly once, however often the connection breaks.

It reads the job's log file as bytes. Ray's WebSocket for jobs would turn carriage returns into newlines, and
ends for good at the first byte that is not UTF-8. Neither can start at an offset, so each new request reads
from the start, and we skip what has been copied.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO

import anyio

from rayreconcile.dashboard.remote import GoneError, JobDetails, RayRefusalError, RemoteDashboard, is_lasting
from rayreconcile.racing import race
from rayreconcile.runtime.errors import ApiError

POLL_SECONDS = 0.5
SILENCE_SECONDS = 30
"""A quiet job and a connection that died unnoticed look alike, so a silent stream is opened again."""
REPLAYED_BYTES_A_SECOND = 20_000
"""Silence is borne longer as the log grows, so that those replays never cost more than this."""
REFUSALS_OF_AN_ENDED_JOB = 5
_FAILURES_BEFORE_A_REPORT = 3


class Output:
    """One job's output. `write` gets it in pieces that may end anywhere, even within a character."""

    def __init__(self, dashboard: RemoteDashboard, job_id: str, write: Callable[[bytes], object]) -> None:
        self._dashboard = dashboard
        self._job_id = job_id
        self._write = write
        self._copied = 0

    async def copy(self, *, tail: int | None = None) -> JobDetails:
        """Copies what is new, or only its last lines, in one attempt. Returns the job as it was before."""
        job = await self._job()
        if tail is None:
            await self._read(job, "file", self._write)
            return job
        lines: deque[bytes] = deque(maxlen=tail)

        def keep(piece: bytes) -> None:
            unfinished = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
            lines.extend(BytesIO(unfinished + piece))

        try:
            await self._read(job, "file", keep)
        finally:
            self._write(b"".join(lines))
        return job

    async def copy_only(self, tail: int) -> JobDetails:
        """Copies the last lines without reading what precedes them, so no copy can go on from there."""
        job = await self._job()
        if tail:  # Ray takes 0 for its default.
            await self._read(job, "file", self._write, lines=tail)
        return job

    async def follow(self, report: Callable[[str], object] = lambda _: None) -> JobDetails:
        """Copies until the job has ended and all is copied. `report` hears why it waits, if that lasts.

        It raises `GoneError` once the rest cannot be had, and `ApiError` only if the user lacks a right.
        """
        failures = refusals = 0
        while True:
            job, before = None, self._copied
            try:
                job = await self._job()
                if job.ended:
                    await self._read(job, "file", self._write)
                    return job
                if job.driver_node_id:
                    await self._stream_while_it_runs(job)
                failures = 0
            except ApiError as error:
                if is_lasting(error):
                    raise
                failures = failures + 1 if self._copied == before else 1
                refusals += bool(
                    job and job.ended and isinstance(error, RayRefusalError) and error.code == 500
                )
                if refusals >= REFUSALS_OF_AN_ENDED_JOB:  # As when the node that held the file is lost.
                    raise GoneError(f"Ray cannot read the output of {self._job_id}: {error}") from error
                if failures >= _FAILURES_BEFORE_A_REPORT:
                    report(str(error))
            await anyio.sleep(POLL_SECONDS * min(failures, 10) if failures else POLL_SECONDS / 5)

    async def _stream_while_it_runs(self, job: JobDetails) -> None:
        """Ray's stream never ends, so the job is watched beside it. Returns when either is over."""
        try:
            await race(self._await_the_end, lambda: self._read(job, "stream", self._write))
        except ApiError as error:
            if not isinstance(error.__cause__, TimeoutError):
                raise

    async def _await_the_end(self) -> None:
        while True:
            with suppress(ApiError):  # No reason to give up a stream that may be well.
                if (await self._job()).ended:
                    return
            await anyio.sleep(POLL_SECONDS)

    async def _job(self) -> JobDetails:
        job = await self._dashboard.job(self._job_id)
        if job is None:
            raise GoneError(f"Ray does not know the job {self._job_id}")
        return job

    async def _read(
        self, job: JobDetails, medium: str, write: Callable[[bytes], object], lines: int = -1
    ) -> None:
        if not job.driver_node_id:
            return
        query = {"node_id": job.driver_node_id, "submission_id": self._job_id, "lines": str(lines)}
        # For a file, Ray's `timeout` bounds the whole download.
        query |= {"interval": "0.1"} if medium == "stream" else {"timeout": "3600"}
        silence, position = SILENCE_SECONDS + self._copied / REPLAYED_BYTES_A_SECOND, 0
        path = f"/api/v0/logs/{medium}"
        async with self._dashboard.open("GET", path, query=query, silence=silence) as response:
            async for piece in response.content.iter_any():
                new, position = piece[self._copied - position :], position + len(piece)
                if new:
                    self._copied = position
                    write(new)
