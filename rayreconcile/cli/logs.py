"""`rayreconcile logs`: shows a RayJob's output."""

import argparse
import os
import re
import signal
import sys
from contextlib import aclosing

import anyio
import structlog

from rayreconcile.run.logs import Logs
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile_api.meta import Ref
from rayreconcile_api.v1 import RayJob

_NAME = r"[a-z0-9](?:[-a-z0-9.]*[a-z0-9])?"


def main(argv: list[str]) -> int:
    given, terminal = _parser().parse_args(argv), Terminal()
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
    try:
        anyio.run(_show, given, terminal)
    except (ApiError, FatalError, RunError) as error:
        terminal.say(f"rayreconcile logs: {error}")
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # A reader that has seen enough is no error. Python would flush again at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


async def _show(given: argparse.Namespace, terminal: Terminal) -> None:
    async with aclosing(Client(Credentials(locate(given.kubeconfig)))) as client:
        namespace = given.namespace or (await client.credentials.current()).namespace or "default"
        job = Ref(RayJob.resource, namespace, given.job)
        await Logs(client, job, terminal, follow=given.follow, tail=given.tail).show()


def _job_name(text: str) -> str:
    """Also as `kubectl get -o name` prints it."""
    if match := re.fullmatch(rf"(?i:rayjobs?(?:\.ray\.io)?/)?({_NAME})", text.strip()):
        return match[1]
    raise argparse.ArgumentTypeError(f"{text!r} is not the name of a RayJob")


def _namespace(text: str) -> str:
    if not re.fullmatch(_NAME, text):
        raise argparse.ArgumentTypeError(f"{text!r} is not the name of a namespace")
    return text


def _lines(text: str) -> int | None:
    if not re.fullmatch(r"[0-9]{1,9}|-1", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0, or -1 for all")
    return None if text == "-1" else int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rayreconcile logs",
        description="Show a RayJob's output, in any submission mode, while it runs or after it has ended. "
        "The kept lines of earlier attempts come first.",
        epilog="The exit status is 1 if there is no output to show, and does not tell how the job ended.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("job", type=_job_name, metavar="JOB", help="the name of the RayJob")
    add("-f", "--follow", action="store_true", help="wait for the job, and go on until its last attempt ends")
    add("--tail", type=_lines, metavar="N", help="begin with the last N lines of the latest attempt")
    add("-n", "--namespace", type=_namespace, help="(default: the kubeconfig's)")
    add("--kubeconfig", default="", metavar="FILE", help="(default: as kubectl finds it)")
    return parser
