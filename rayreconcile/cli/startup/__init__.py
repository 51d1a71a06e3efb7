"""From a command line, a configuration file and the environment to the operator's options."""

from rayreconcile.cli.startup.flags import FLAGS
from rayreconcile.cli.startup.interpretation import Startup, interpret
from rayreconcile.cli.startup.messages import Note, StartupError

__all__ = ["FLAGS", "Note", "Startup", "StartupError", "interpret"]
