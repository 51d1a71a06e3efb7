"""Which batch scheduler the flags and gates choose."""

from rayreconcile.cli.startup.messages import Note, StartupError
from rayreconcile.reconcile.settings import FeatureGates
from rayreconcile_api.configuration import Configuration

SCHEDULERS = ("volcano", "yunikorn", "kai-scheduler", "scheduler-plugins")


def batch_scheduler(config: Configuration, gates: FeatureGates, notes: list[Note]) -> str:
    name = _choose(config.batch_scheduler, config.enable_batch_scheduler, gates.kubernetes_was)
    if config.enable_batch_scheduler:
        notes.append(Note("--enable-batch-scheduler is deprecated: use --batch-scheduler=volcano"))
    if name:
        notes.append(Note("Using a batch scheduler", {"scheduler name": name}))
    return name


def _choose(name: str, old_flag: bool, in_tree: bool) -> str:
    if in_tree and (name or old_flag):
        raise StartupError(
            "The KubernetesWAS gate is a batch scheduler itself: turn it off, or remove "
            "--batch-scheduler and --enable-batch-scheduler (batchScheduler and enableBatchScheduler)"
        )
    if in_tree:
        return "kubernetes-was"
    if name and old_flag:
        raise StartupError(
            "--batch-scheduler and --enable-batch-scheduler (batchScheduler and enableBatchScheduler) "
            "cannot both be set: keep only --batch-scheduler"
        )
    if name and name not in SCHEDULERS:
        raise StartupError(
            f"Unknown batch scheduler {name!r}: choose one of {', '.join(SCHEDULERS)}, or omit it"
        )
    return "volcano" if old_flag else name
