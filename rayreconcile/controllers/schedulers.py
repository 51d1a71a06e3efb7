"""Turns the name of a built-in batch scheduler into the scheduler."""

from rayreconcile.controllers.options import OperatorOptions
from rayreconcile.reconcile.scheduling import Scheduler
from rayreconcile.reconcile.scheduling.in_tree import InTree
from rayreconcile.reconcile.scheduling.kai import Kai
from rayreconcile.reconcile.scheduling.scheduler_plugins import SchedulerPlugins
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile.reconcile.scheduling.yunikorn import YuniKorn
from rayreconcile.runtime.errors import FatalError


def chosen_scheduler(options: OperatorOptions) -> Scheduler | None:
    name, own = options.batch_scheduler, options.settings.scheduler
    if not name:
        return own
    if own:
        raise FatalError("batch_scheduler and settings.scheduler are both set: keep one")
    built_in: dict[str, Scheduler] = {
        "volcano": Volcano(),
        "yunikorn": YuniKorn(),
        "kai-scheduler": Kai(),
        "scheduler-plugins": SchedulerPlugins(),
        "kubernetes-was": InTree(),
    }
    if name not in built_in:
        raise FatalError(f"unknown batch scheduler {name!r}: choose one of {', '.join(built_in)}")
    return built_in[name]
