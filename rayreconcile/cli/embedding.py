"""Runs the operator's process from another program, with that program's functions."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from rayreconcile.controllers.stock import STOCK, Reconcilers, stock_controllers
from rayreconcile.operator.options import OperatorOptions
from rayreconcile.reconcile.scheduling import Scheduler
from rayreconcile.runtime.controller import AnyController


def run_operator(
    argv: Sequence[str] | None = None,
    *,
    reconcilers: Reconcilers = STOCK,
    controllers: Sequence[AnyController] = (),
    scheduler: Scheduler | None = None,
) -> int:
    """Runs `rayreconcile operator` until SIGTERM, and returns its exit status.

    `argv` holds its flags, by default those of this process. `controllers` run beside Ray's.
    """

    def adjusted(options: OperatorOptions) -> OperatorOptions:
        return replace(
            options,
            settings=replace(options.settings, scheduler=scheduler),
            controllers=lambda settings, ray: [*stock_controllers(settings, ray, reconcilers), *controllers],
        )

    return _run(argv, adjusted)


def run_controllers(controllers: Sequence[AnyController], argv: Sequence[str] | None = None) -> int:
    """Like `run_operator`, without Ray's controllers. The Lease is `KIND-controller-leader`, after
    the first.
    """
    if not controllers:
        raise ValueError("there is no controller to run")

    def adjusted(options: OperatorOptions) -> OperatorOptions:
        return replace(
            options, controllers=lambda *_: list(controllers), lease=f"{controllers[0].name}-leader"
        )

    return _run(argv, adjusted)


def _run(argv: Sequence[str] | None, adjust: Callable[[OperatorOptions], OperatorOptions]) -> int:
    from rayreconcile.cli.operator import main  # Only a program that runs an operator needs its logging.

    return main(list(sys.argv[1:] if argv is None else argv), adjust)
