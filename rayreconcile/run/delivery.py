"""Uploads the folder to a cluster's head, and submits the job there."""

from collections.abc import AsyncIterator

import anyio

from rayreconcile.dashboard.remote import RayRefusalError, RemoteDashboard, is_lasting
from rayreconcile.run.folder import Package
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.runtime.errors import ApiError
from rayreconcile_api.base import Json

STALL_SECONDS = 120
PAUSE_SECONDS = 0.5
FAILURES = 15
"""How often a running head may fail us. That takes a minute if it refuses, and eight if it is silent."""
_UNREACHABLE = (
    ". The API server must be able to reach the head's dashboard: check firewalls and network policies"
)
_PART_BYTES = 256 * 1024


async def deliver(dashboard: RemoteDashboard, package: Package, request: Json, terminal: Terminal) -> None:
    """Returns once Ray has the job. Ray takes an id once, so a lost reply cannot make it run twice."""
    environment = request["runtime_env"] | {"working_dir": f"gcs://{package.name}"}
    failures = of_the_head = 0
    while True:
        head = None
        try:
            head = await dashboard.locate()
            if await dashboard.job(request["submission_id"]) is None:
                await _upload(dashboard, package, terminal)
                await dashboard.call("POST", "/api/jobs/", request | {"runtime_env": environment})
            return
        except ApiError as error:
            failures, of_the_head = failures + 1, of_the_head + bool(head)
            if is_lasting(error) or _is_invalid(error) or of_the_head >= FAILURES:
                hint = _UNREACHABLE if error.code in (None, 503) else ""
                raise RunError(f"cannot submit the job: {error}{hint}") from error
            if failures > 2:
                terminal.status(f"Waiting for Ray's dashboard: {error}")
        await anyio.sleep(PAUSE_SECONDS * min(failures, 10))


def _is_invalid(error: ApiError) -> bool:
    """The head passes on its agent's 400 inside a 500."""
    return isinstance(error, RayRefusalError) and (
        error.code in (400, 413) or b"failed with status code 400" in error.reply.body
    )


async def _upload(dashboard: RemoteDashboard, package: Package, terminal: Terminal) -> None:
    path, content = f"/api/packages/gcs/{package.name}", package.content
    try:
        await dashboard.call("GET", path)  # This also keeps Ray from discarding it for some minutes.
        return
    except RayRefusalError as error:
        if error.code != 404:
            raise

    async def parts() -> AsyncIterator[bytes]:
        for start in range(0, len(content), _PART_BYTES):
            yield content[start : start + _PART_BYTES]
            stall.deadline = anyio.current_time() + STALL_SECONDS
            terminal.progress(min(start + _PART_BYTES, len(content)), len(content))

    with anyio.move_on_after(STALL_SECONDS) as stall:
        async with dashboard.open("PUT", path, body=parts, silence=STALL_SECONDS):
            return
    raise ApiError(f"the upload made no progress for {STALL_SECONDS} s")
