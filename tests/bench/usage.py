"""What processes have used, from Linux's /proc."""

import os
import platform
import sysconfig
import time
from collections import Counter
from pathlib import Path

CONTROL_PLANE = ("kube-apiserver", "etcd", "kube-controller")
"""As the kernel names them, in 15 characters."""
CORES = len(os.sched_getaffinity(0))
_TICKS = os.sysconf("SC_CLK_TCK")


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:13])) / _TICKS


def peak_mib(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def cpu_of_children():
    used = Counter(operator=0)
    for thread in Path("/proc/self/task").glob("*/children"):
        for pid in thread.read_text().split():
            name = Path(f"/proc/{pid}/comm").read_text().strip()
            used[name if name in CONTROL_PLANE else "operator"] += cpu_seconds(pid)
    return used


def cpu_by_party():
    """`others` is whatever else ran on the machine, and so tells how far a run's time can be trusted."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    own = {**cpu_of_children(), "harness": time.process_time()}
    return own | {"others": (user + nice + system) / _TICKS - sum(own.values())}


def machine():
    model = Path("/proc/cpuinfo").read_text().partition("model name\t: ")[2].partition("\n")[0]
    optimised = "--enable-optimizations" in sysconfig.get_config_var("CONFIG_ARGS")
    python = (
        f"Python {platform.python_version()} {'with' if optimised else 'without'} profile-guided optimisation"
    )
    return f"{CORES} cores ({model or os.uname().machine}), and {python}"
