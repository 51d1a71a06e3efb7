"""`rayreconcile` commands in processes that are forked from one which has imported the operator.

Importing takes most of a second of CPU, which is more than most tests need for all the rest.
"""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress

from rayreconcile.cli import main
from rayreconcile.control_plane.waiting import eventually

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, "tests.support.preloaded"])


class Forked:
    """As much of `subprocess.Popen` as tests use."""

    def __init__(self, arguments, log, env):
        self._process = _context.Process(target=_run, args=(list(map(str, arguments)), log, dict(env)))
        self._process.start()
        self.pid = self._process.pid
        self._lock = threading.Lock()

    def poll(self):
        with self._lock:  # The exit code comes through a pipe, so only one thread may read it.
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=60):
        eventually(lambda: self.poll() is not None, timeout=timeout, interval=0.01)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, log, env):
    os.setsid()
    threading.Thread(target=_end_with_the_test, daemon=True).start()
    with log.open("ab") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    os.environ.clear()
    os.environ.update(env)
    sys.exit(main(arguments))


def _end_with_the_test():
    multiprocessing.parent_process().join()
    os._exit(1)
