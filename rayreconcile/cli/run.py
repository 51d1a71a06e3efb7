"""`rayreconcile run`: runs a command in the current folder on Kubernetes."""

import argparse
import os
import re
import secrets
import signal
import sys
from contextlib import aclosing
from dataclasses import fields
from pathlib import Path

import anyio
import structlog
import yaml

from rayreconcile.manifests import ManifestError
from rayreconcile.racing import race
from rayreconcile.run import preflight
from rayreconcile.run.folder import LARGEST_UPLOAD, Package, is_file, pack
from rayreconcile.run.manifest import DEFAULT_SIZE, RAY_VERSION, Launch, Options, prepare
from rayreconcile.run.session import Session
from rayreconcile.run.terminal import RunError, Terminal, size_text
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile_api.quantity import Quantity

NO_EXIT_STATUS = 125
_LEAST_MEMORY = Quantity.parse("100Mi")


def main(argv: list[str]) -> int:
    parser, terminal = _parser(), Terminal()
    given = parser.parse_args(argv)
    given.command = _command(parser, given.command)
    given.env = dict(given.env)
    if not (given.command or given.filename):
        parser.error("put the command after --, as in: rayreconcile run -- python main.py")
    try:
        options = Options(**{each.name: getattr(given, each.name) for each in fields(Options)})
        launch, package = prepare(options, secrets.randbits(64)), pack(Path.cwd())
        lacking = filter(package.lacks, options.command)
        _note(terminal, *launch.notes, *(f"{each} is not in the upload under that name" for each in lacking))
        if given.dry_run:
            terminal.say(f"It would upload {package}")
            terminal.output(yaml.safe_dump(launch.manifest, sort_keys=False).encode())
            return 0
        structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
        return anyio.run(_run, given.kubeconfig, launch, package, terminal, options.detach)
    except (ApiError, FatalError, ManifestError, RunError) as error:
        terminal.say(f"rayreconcile run: {error}")
        return NO_EXIT_STATUS
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:  # As in `rayreconcile run ... | head`. Python would flush again at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE


async def _run(kubeconfig: str, launch: Launch, package: Package, terminal: Terminal, detach: bool) -> int:
    async def until_interrupted() -> int:
        with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
            number = await anext(signals)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        terminal.say("Stopping the job and cleaning up. Another Ctrl-C leaves that undone")
        return 128 + number

    async with aclosing(Client(Credentials(locate(kubeconfig)))) as client:
        default = (await client.credentials.current()).namespace or "default"
        launch.manifest["metadata"].setdefault("namespace", default)
        _note(terminal, *await preflight.check(client, launch.manifest))
        return await race(
            until_interrupted, lambda: Session(client, launch, package, terminal).run(detach=detach)
        )


def _command(parser: argparse.ArgumentParser, words: list[str]) -> list[str]:
    """Refuses two slips that would otherwise show only once the job has waited for its cluster."""
    if words[:1] == ["--"]:
        words = words[1:]
    elif "--" in words:
        parser.error(f"{words[0]} stands before --, and is no option. Repeat --pip or --env for each value")
    if len(words) == 1 and " " in words[0] and not is_file(words[0]):
        parser.error("write the command without quotes around it, or ask for a shell: -- sh -c 'a && b'")
    return words


def _note(terminal: Terminal, *notes: str) -> None:
    for note in notes:
        terminal.say(f"Note: {note}")


def _text(text: str) -> str:
    if re.search(r"[\ud800-\udfff]", text):
        raise argparse.ArgumentTypeError(f"{text!a} is not UTF-8, which Ray needs")
    return text


def _name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a name of up to 63 of a-z, 0-9 and -")
    return text


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0")
    return int(text)


def _amount(text: str, least: Quantity, examples: str) -> str:
    try:
        if Quantity.parse(text) >= least:
            return text.strip()
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an amount of at least {least}, such as {examples}")


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not (equals or name in os.environ):
        raise argparse.ArgumentTypeError(f"{name!r} is neither NAME=VALUE nor a variable that is set here")
    return _text(name), _text(value if equals else os.environ[name])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rayreconcile run",
        usage="%(prog)s [OPTION]... -- COMMAND [ARGUMENT]...",
        description="Upload the current folder, run a command in it on Ray, and show its output. What "
        f".gitignore or .rayignore names is left out. The rest must be under {size_text(LARGEST_UPLOAD)}.",
        epilog=f"The exit status is the command's. It is {NO_EXIT_STATUS} if the job ended without one.",
        allow_abbrev=False,
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, type=_text, help=argparse.SUPPRESS)
    add = parser.add_argument_group("the cluster").add_argument
    add("--workers", type=_count, metavar="N", help="worker pods; without any, all runs in the head pod")
    add(
        "--cpu",
        type=lambda text: _amount(text, Quantity.parse("1m"), "2 or 500m"),
        help=f"of each worker, or of the head if there is none (default {DEFAULT_SIZE['cpu']})",
    )
    add(
        "--memory",
        type=lambda text: _amount(text, _LEAST_MEMORY, "8Gi or 512Mi"),
        help=f"likewise (default {DEFAULT_SIZE['memory']})",
    )
    add("--gpu", type=_count, metavar="N", help="NVIDIA GPUs, likewise")
    add("--image", type=_text, help=f"of every pod (default rayproject/ray:{RAY_VERSION})")
    add("--ray-version", type=_text, metavar="VERSION", help="the Ray in an image of your own")
    add("--queue", type=_name, help="the LocalQueue of Kueue to wait in")
    add("-f", "--filename", metavar="FILE", help="a RayJob or RayCluster to use as the template")
    add("--cluster", type=_name, metavar="NAME", help="run on this existing RayCluster instead")
    add = parser.add_argument_group("the job").add_argument
    add("--pip", action="append", default=[], metavar="PACKAGE", help="or a requirements.txt; repeatable")
    add("--env", action="append", default=[], type=_variable, metavar="NAME[=VALUE]", help="repeatable")
    add("--name", type=_name, help="of the RayJob (default: the script's, with a random ending)")
    add("-n", "--namespace", type=_name, help="(default: the kubeconfig's)")
    add("--kubeconfig", default="", metavar="FILE", help="(default: as kubectl finds it)")
    add("--detach", action="store_true", help="return once the job is submitted, and print its name")
    add("--dry-run", action="store_true", help="print the RayJob, and create nothing")
    return parser
