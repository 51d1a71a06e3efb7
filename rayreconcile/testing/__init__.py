"""Help for tests, ours and yours. `docs/testing.md` describes what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Simulator",
    "cluster_spec",
    "ray_cluster",
    "ray_cron_job",
    "ray_job",
    "ray_service",
    "worker_group",
]

if TYPE_CHECKING:
    from rayreconcile.testing.builders import (
        cluster_spec,
        ray_cluster,
        ray_cron_job,
        ray_job,
        ray_service,
        worker_group,
    )
    from rayreconcile.testing.simulator import Simulator
else:
    # Loaded on first use, since `dev` needs only the control plane from this package.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'rayreconcile.testing' has no attribute {name!r}")
        return getattr(
            import_module(f"{__name__}.{'simulator' if name == 'Simulator' else 'builders'}"), name
        )
