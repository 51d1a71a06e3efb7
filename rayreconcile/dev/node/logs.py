"""`kubectl logs`."""

import asyncio
import sys
from collections import deque

from aiohttp import web

from rayreconcile.dev.node.container import Container


async def stream_log(request: web.Request, container: Container) -> web.StreamResponse:
    options, state = request.query, container.state
    if options.keys() & {"timestamps", "sinceSeconds", "sinceTime"}:
        raise web.HTTPBadRequest(text="this node keeps no times with its logs: use --tail")
    # Between two runs, the last one is both the current and the previous.
    run = state.restarts - ("previous" in options and "waiting" not in state.state)
    if not container.log(run).exists():
        which = "previous run" if "previous" in options else "log, because it has not started"
        raise web.HTTPBadRequest(text=f"container {container.spec['name']} has no {which}")
    response = web.StreamResponse(headers={"Content-Type": "text/plain"})
    allowed = int(options.get("limitBytes", sys.maxsize))
    with container.log(run).open("rb") as log:
        await response.prepare(request)
        data = b"".join(deque(log, int(options["tailLines"]))) if "tailLines" in options else b""
        while allowed > 0:
            # Asked before reading, so that a container's last words are not missed.
            more_to_come = "follow" in options and state.running and state.restarts == run
            if data := data or log.read(1 << 16):
                await response.write(data[:allowed])
                allowed, data = allowed - len(data), b""
            elif more_to_come:
                await asyncio.sleep(0.1)
            else:
                break
    return response
