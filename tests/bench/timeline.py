"""What happens in a `dev` while a job starts: when each stage is reached, and what the helpers cost."""

import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

from rayreconcile.control_plane.watch import Watch
from tests.bench import usage


class Timeline:
    """Each stage is a kind and a test. `times` has the seconds until an object first passed it."""

    def __init__(self, api, **stages):
        self.times = {}
        self._stages = stages
        kinds = {kind for kind, _ in stages.values()}
        self._watches = [Watch(api, kind, partial(self._see, kind), "default") for kind in kinds]

    def __enter__(self):
        for watch in self._watches:
            watch.start()
        time.sleep(0.5)
        self._began = time.monotonic()
        return self

    def __exit__(self, *_):
        for watch in self._watches:
            watch.stop()

    def is_complete(self):
        return self.times.keys() == self._stages.keys()

    def _see(self, kind, obj, _gone):
        for name, (wanted, reached) in self._stages.items():
            if kind == wanted and name not in self.times and reached(obj):
                self.times[name] = time.monotonic() - self._began


class HelperCpu:
    """Samples the processes of `wait-gcs-ready` and the submitter, so it misses up to 0.05 s of each."""

    def __init__(self):
        self._helpers = {}
        self._used = {}
        self._looks = Counter()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()

    def figures(self):
        return {
            f"{helper}_cpu": sum(cpu for pid, cpu in self._used.items() if self._helpers[pid] == helper)
            for helper in ("waiter", "submitter")
        }

    def _sample(self):
        while not self._stopped.wait(0.05):
            for pid in (each.name for each in Path("/proc").iterdir() if each.name.isdigit()):
                self._looks[pid] += 1
                with suppress(OSError):
                    # A container's first process gets its variables only after a moment.
                    if pid not in self._helpers and self._looks[pid] < 20 and (helper := _helper(pid)):
                        self._helpers[pid] = helper
                    if pid in self._helpers:
                        self._used[pid] = usage.cpu_seconds(pid)


def _helper(pid):
    names = {each.partition(b"=")[0] for each in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")}
    if b"RAY_DASHBOARD_ADDRESS" in names:
        return "submitter"
    return "waiter" if b"FQ_RAY_IP" in names and b"KUBERAY_GEN_RAY_START_CMD" not in names else None
