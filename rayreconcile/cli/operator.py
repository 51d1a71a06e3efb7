"""`rayreconcile operator`."""

import gc
import os
import signal
import sys
from collections.abc import Callable

import structlog

from rayreconcile.cli.flags import HelpRequest, UsageError, usage
from rayreconcile.cli.operator_log import LogOptions, configure_logging
from rayreconcile.cli.startup import FLAGS, StartupError, interpret
from rayreconcile.operator.options import OperatorOptions


def main(argv: list[str], adjust: Callable[[OperatorOptions], OperatorOptions] = lambda same: same) -> int:
    log = structlog.get_logger("setup")
    try:
        startup = interpret(argv, os.environ)
    except HelpRequest:
        print(usage("operator", FLAGS))
        return 0
    except UsageError as error:
        print(f"{usage('operator', FLAGS)}\n\nrayreconcile operator: {error}", file=sys.stderr)
        return 2
    except StartupError as error:
        configure_logging(LogOptions())
        log.error(str(error))
        return 1
    configure_logging(startup.logs)
    for note in startup.notes:
        log.log(note.level, note.message, **note.context)
    return _serve(adjust(startup.options))


def _serve(options: OperatorOptions) -> int:
    # Until the operator takes these over. A container's first process ignores what it does not handle.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))

    # The modules and the caches are long-lived and hold no garbage, so searching them often is waste.
    gc.set_threshold(20_000)

    # Imported only now, so that help and mistakes are answered at once.
    import anyio

    from rayreconcile.operator.process import run_operator
    from rayreconcile.runtime.errors import FatalError

    gc.freeze()
    # The event loop waits this long for a computing thread, after each of its many system calls.
    sys.setswitchinterval(0.0005)

    log = structlog.get_logger("setup")
    try:
        anyio.run(run_operator, options, backend_options={"use_uvloop": True})
    except FatalError as error:
        log.error(str(error))
        return 1
    except Exception:
        log.exception("The operator stopped on an unexpected error")
        return 1
    return 0
