"""`rayreconcile dev`: Kubernetes, the operator and Ray on this machine."""

import argparse
import signal
import sys
from importlib.util import find_spec
from typing import Any

from rayreconcile.manifests import ManifestError, read_documents


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    for module in ("rattler", *(["ray"] if options.pods == "processes" else [])):
        if not find_spec(module):
            raise ModuleNotFoundError(name=module)
    try:
        return _run(options)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 128 + signal.SIGINT if options.until_jobs_finish else 0


def _run(options: argparse.Namespace) -> int:
    # Imported only now, so that --help works without the extra.
    from rayreconcile.control_plane.programs import ProgramError
    from rayreconcile.dev.display import Display
    from rayreconcile.dev.launcher import DevError, Machine
    from rayreconcile.dev.session import Session

    try:
        files = [(file, _read(file)) for file in options.filename]
        if options.until_jobs_finish and not any(
            each["kind"] == "RayJob" for _, found in files for each in found
        ):
            raise DevError("--until-jobs-finish needs a RayJob in one of the -f files")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        machine = Machine(simulated=options.pods == "simulated", operator_flags=options.operator_flags)
        with machine, Display() as display:
            session = Session(machine, display)
            session.start()
            applied = [obj for file, documents in files for obj in session.apply(file, documents)]
            if options.until_jobs_finish:
                return 0 if session.follow_jobs(applied) else 1
            session.follow()
    except (DevError, ManifestError, ProgramError) as error:
        print(f"rayreconcile dev: {error}", file=sys.stderr)
    return 1


def _read(file: str) -> list[dict[str, Any]]:
    """Refuses at once what kubectl would refuse only after Kubernetes has started."""
    documents = read_documents(file)
    if not documents:
        raise ManifestError("holds no objects", file=file)
    for number, document in enumerate(documents, 1):
        for field, kind in {"apiVersion": str, "kind": str, "metadata": dict}.items():
            if not isinstance(document.get(field), kind):
                raise ManifestError(f"object {number} has no `{field}`", file=file)
    return documents


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rayreconcile dev",
        description="Run Kubernetes, the operator and Ray on this machine, until Ctrl-C.",
    )
    parser.add_argument(
        "-f",
        "--filename",
        action="append",
        default=[],
        metavar="FILE",
        help="YAML or JSON to apply; repeatable",
    )
    parser.add_argument(
        "--pods",
        choices=("processes", "simulated"),
        default="processes",
        help="run containers as processes (the default), or only mark pods as Running",
    )
    parser.add_argument(
        "--until-jobs-finish",
        action="store_true",
        help="exit once the applied RayJobs have finished, showing their output; 0 if all succeeded",
    )
    parser.add_argument(
        "operator_flags", nargs="*", metavar="-- OPERATOR_FLAG", help="passed to the operator"
    )
    return parser
