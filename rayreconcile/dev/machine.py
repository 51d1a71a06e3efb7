"""Everything that `rayreconcile dev` runs: the control plane, a node and the operator."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.processes import last_lines, spawn
from rayreconcile.control_plane.programs import ProgramError
from rayreconcile.control_plane.servers import POLICY_CONTROLLERS, ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.dev.channel import Channel
from rayreconcile.dev.node import kubelet_api, network
from rayreconcile.dev.node.node import LocalNode
from rayreconcile.dev.node.relay import relay
from rayreconcile.dev.options import MachineOptions

_OPERATOR_FLAGS = ("--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0")
_OPERATOR_STARTED = b'"controllers started"'


def run(options: MachineOptions, channel: Channel) -> None:
    directory = Path(options.directory)
    plane = ControlPlane(
        crds=definitions(),
        service_account_admission=True,
        api_server_flags=kubelet_api.API_SERVER_FLAGS,
        more_controllers=POLICY_CONTROLLERS,
        directory=directory,
        port=options.api_port,
    )
    with ExitStack() as stack:
        try:
            if not options.simulated:
                network.set_up_node(directory)
            stack.enter_context(plane)
            if options.simulated:
                stack.enter_context(SimulatedNode(plane.api))
            channel.send(notice="Starting the operator")
            asyncio.run(_serve(options, plane, channel))
        except* (ProgramError, network.NetworkError) as failures:
            channel.send(failure=str(failures.exceptions[0]))


async def _serve(options: MachineOptions, plane: ControlPlane, channel: Channel) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(_keep_operator(options, plane, channel))
        if not options.simulated:
            group.create_task(LocalNode(plane, plane.directory).run())
            group.create_task(_publish_ports(channel))
        while True:
            plane.check()
            await asyncio.sleep(1)


async def _keep_operator(options: MachineOptions, plane: ControlPlane, channel: Channel) -> None:
    """Restart the operator whenever it ends, as a Deployment would, unless it never started."""
    command: Sequence[str] = [
        *(
            sys.executable,
            "-P",
            "-m",
            "rayreconcile",
            "operator",
            f"--kubeconfig={plane.operator_kubeconfig}",
        ),
        *_OPERATOR_FLAGS,
        *options.operator_flags,
    ]
    process = spawn(command, options.operator_log)
    while _OPERATOR_STARTED not in options.operator_log.read_bytes():
        if process.poll() is not None:
            last_paragraph = last_lines(options.operator_log).rpartition("\n\n")[2]
            raise ProgramError(f"the operator did not start:\n{last_paragraph}")
        await asyncio.sleep(0.1)
    channel.send(ready=True)
    while True:
        await asyncio.sleep(1)
        if process.poll() is not None:
            channel.send(notice=f"The operator exited with {process.returncode}, and is starting again.")
            process = spawn(command, options.operator_log)


async def _publish_ports(channel: Channel) -> None:
    """Serve listeners that the launcher opened on the host's loopback."""
    messages: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
    asyncio.get_running_loop().add_reader(channel.end, lambda: messages.put_nowait(channel.receive()))
    while message := await messages.get():
        await relay(message["listener"], partial(list, [(message["host"], message["port"])]))
