"""`kubectl exec`, over the WebSocket protocol in which a message's first byte names its stream."""

import asyncio
import json
import os
import termios
from contextlib import ExitStack, closing, suppress
from typing import IO

from aiohttp import web

from rayreconcile.dev.linux import shell_exit_code
from rayreconcile.dev.node.container import Container, kill

_INPUT, _OUTPUT, _ERROR, _STATUS, _RESIZE, _CLOSE = 0, 1, 2, 3, 4, 255


async def stream_command(request: web.Request, container: Container) -> web.StreamResponse:
    if not container.state.running:
        raise web.HTTPBadRequest(text=f"container {container.spec['name']} is not running")
    socket = web.WebSocketResponse(protocols=["v5.channel.k8s.io"])
    await socket.prepare(request)
    ours, theirs = _terminal() if "tty" in request.query else _pipes()
    with ExitStack() as stack:
        for file in (*ours.values(), *theirs):
            stack.enter_context(file)
        process = await container.execute(request.query.getall("command"), theirs)
        stack.callback(kill, process)
        for file in theirs if "input" in request.query else (*theirs, ours[_INPUT]):
            file.close()
        stack.callback(asyncio.create_task(_receive(socket, ours[_INPUT])).cancel)
        await asyncio.gather(
            *(_send(socket, stream, file) for stream, file in ours.items() if stream != _INPUT)
        )
        await socket.send_bytes(bytes([_STATUS]) + _status(shell_exit_code(await process.wait())))
    await socket.close()
    return socket


def _pipes() -> tuple[dict[int, IO[bytes]], list[IO[bytes]]]:
    (its_input, our_input), (our_output, its_output), (our_error, its_error) = (
        (_open(read, "rb"), _open(write, "wb")) for read, write in (os.pipe(), os.pipe(), os.pipe())
    )
    return {_INPUT: our_input, _OUTPUT: our_output, _ERROR: our_error}, [its_input, its_output, its_error]


def _terminal() -> tuple[dict[int, IO[bytes]], list[IO[bytes]]]:
    ours, theirs = os.openpty()
    return {_INPUT: _open(os.dup(ours), "wb"), _OUTPUT: _open(ours, "rb")}, [_open(theirs, "r+b")] * 3


def _open(descriptor: int, mode: str) -> IO[bytes]:
    return os.fdopen(descriptor, mode, buffering=0)


async def _receive(socket: web.WebSocketResponse, file: IO[bytes]) -> None:
    loop = asyncio.get_running_loop()
    pipe = None if file.closed else (await loop.connect_write_pipe(asyncio.Protocol, file))[0]
    try:
        async for message in socket:
            stream, data = message.data[0], message.data[1:]
            if pipe is None or pipe.is_closing():
                continue
            if stream == _INPUT:
                pipe.write(data)
            elif stream == _RESIZE:
                size = json.loads(data)
                termios.tcsetwinsize(file, (size["Height"], size["Width"]))
            elif stream == _CLOSE:
                pipe.close()
    finally:
        if pipe and not pipe.is_closing():
            pipe.abort()


async def _send(socket: web.WebSocketResponse, stream: int, file: IO[bytes]) -> None:
    reader = asyncio.StreamReader()
    loop = asyncio.get_running_loop()
    pipe, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), file)
    with closing(pipe), suppress(OSError):  # A terminal ends with an error.
        while data := await reader.read(1 << 15):
            await socket.send_bytes(bytes([stream]) + data)


def _status(code: int) -> bytes:
    causes = [{"reason": "ExitCode", "message": str(code)}]
    failure = {"status": "Failure", "reason": "NonZeroExitCode", "details": {"causes": causes}}
    return json.dumps(failure if code else {"status": "Success"}).encode()
