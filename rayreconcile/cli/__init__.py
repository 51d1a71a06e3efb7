"""The `rayreconcile` command."""

import sys
from importlib import import_module

_COMMANDS = {
    "operator": "Run the operator against a Kubernetes cluster",
    "run": "Run a command in the current folder as a Ray job, and show its output",
    "logs": "Show the output of a RayJob, running or finished",
    "dev": "Run Kubernetes, the operator and Ray on this machine",
    "plan": "Check manifests, and show what the operator would do",
    "crds": "Print the custom resource definitions",
    "detach": "Take away the budgets and finalizers that a removed operator has left",
}
_EXTRAS = {"dev": ("rattler", "ray", "rich")}
"""The packages that a command takes from the extra of its own name."""


def main(argv: list[str] | None = None) -> int:
    match sys.argv[1:] if argv is None else argv:
        case [command, *arguments] if command in _COMMANDS:
            return _run(command, arguments)
        case ["-h" | "-help" | "--help" | "help", *_]:
            print(_usage())
            return 0
        case ["-version" | "--version" | "version", *_]:
            print("rayreconcile", import_module("importlib.metadata").version("rayreconcile"))
            return 0
        case [unknown, *_]:
            print(f"rayreconcile: there is no command {unknown!r}\n", file=sys.stderr)
    print(_usage(), file=sys.stderr)
    return 2


def _run(command: str, arguments: list[str]) -> int:
    try:
        # Imported only now, so that no command pays for another's dependencies.
        status: int = import_module(f"{__name__}.{command}").main(arguments)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS.get(command, ()):
            raise
        cure = f"pip install 'rayreconcile[{command}]'"
        print(f"rayreconcile {command} needs the module {error.name}: {cure}", file=sys.stderr)
        return 1
    return status


def _usage() -> str:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in _COMMANDS.items())
    return (
        f"Usage: rayreconcile COMMAND [FLAG]...\n\n{commands}\n\n"
        "`rayreconcile COMMAND --help` lists a command's flags, and `rayreconcile --version` the version."
    )
