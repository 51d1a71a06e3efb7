"""A Kubernetes operator for Ray, written as a Python library. `docs/library.md` describes what is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rayreconcile._public import *  # noqa: F403
else:
    # Loaded on first use, so that commands and the processes of `dev` do not pay for all reconcilers.
    def __getattr__(name):
        if name == "__all__" or name in import_module("rayreconcile._public").__all__:
            return getattr(import_module("rayreconcile._public"), name)
        raise AttributeError(f"module 'rayreconcile' has no attribute {name!r}")

    def __dir__():
        return __getattr__("__all__")
