"""One run: a workload against one side, on a control plane."""

import asyncio
import time
from collections import Counter
from contextlib import contextmanager

import uvloop

from rayreconcile.runtime.execute.executor import LONGEST_HOLD_SECONDS
from rayreconcile.testing.waiting import eventually
from tests.bench import usage
from tests.bench.sides import FLOOR, OURS, Operator
from tests.bench.stage import staged
from tests.support.dashboard import Head, Server

PATIENCE_SECONDS = 600
QUIET_SECONDS = 1.1


def measure(plane, workload, side, command, env):
    with dashboard() as proxy, Operator(command, plane, env | proxy) as operator:
        start_cpu = operator.cpu
        figures = uvloop.run(_perform(plane, workload.run, workload, trailing=True))
        figures |= {"cpu": operator.cpu, "working_cpu": operator.cpu - start_cpu, "mib": operator.peak_mib}
        figures |= _count(plane, workload)
        if side != FLOOR:
            figures["passes"] = operator.passes
        if side == OURS and workload.idle_seconds:
            figures |= _idle(plane, operator, workload) | _restart(plane, operator, workload)
        return figures


def measure_floor(plane, workload):
    """For a floor that is no process of its own."""
    return uvloop.run(_perform(plane, workload.floor, workload)) | _count(plane, workload)


@contextmanager
def dashboard():
    """One stand-in answers for every head, as an HTTP proxy. Job ids are unique, so it needs no watch."""
    with Server() as server:
        proxy = f"http://127.0.0.1:{server.listen(Head({}, job_seconds=1).handle)}"
        yield {"HTTP_PROXY": proxy, "http_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}


async def _perform(plane, run, workload, *, trailing=False):
    async with asyncio.timeout(PATIENCE_SECONDS), staged(plane, workload.namespace) as stage:
        await _started_up()
        before, began = usage.cpu_by_party(), time.monotonic()
        figures = await run(stage)
        used = {party: cpu - before[party] for party, cpu in usage.cpu_by_party().items()}
        figures |= _profile(used, time.monotonic() - began)
        if trailing:
            in_time = len(_writes(plane, workload))
            await _quiet(plane, workload)
            figures["late_writes"] = len(_writes(plane, workload)) - in_time
    return figures


def _profile(used, seconds):
    """`least_seconds` is how long the cores need for the rest, were the operator to cost nothing."""
    return {f"{party}_cpu": cpu for party, cpu in used.items()} | {
        "busy": sum(used.values()) / usage.CORES / seconds,
        "least_seconds": sum(used[each] for each in (*usage.CONTROL_PLANE, "harness")) / usage.CORES,
    }


async def _started_up():
    """A new API server goes on working for a while after it says that it is ready."""
    while True:
        before = usage.cpu_of_children().total()
        await asyncio.sleep(0.25)
        if usage.cpu_of_children().total() - before < 0.05:
            return


async def _quiet(plane, workload):
    """Writes that trail behind, such as events, are counted too, and so is the operator's CPU for them."""
    seen = None
    while seen != (seen := len(_writes(plane, workload))):  # noqa: ASYNC110 - The server writes the log.
        await asyncio.sleep(QUIET_SECONDS)


def _writes(plane, workload):
    return [each for each in plane.audit.writes(workload.namespace) if each.resource != "leases"]


def _count(plane, workload):
    writes = _writes(plane, workload)
    events = sum(each.resource == "events" for each in writes)
    sorts = Counter(f"{each.verb} {each.resource} {each.code}" for each in writes)
    return {"writes": len(writes), "events": events, "other_writes": len(writes) - events, "sorts": sorts}


def _idle(plane, operator, workload):
    writes, cpu = len(_writes(plane, workload)), operator.cpu
    time.sleep(workload.idle_seconds)
    return {
        "idle_writes": len(_writes(plane, workload)) - writes,
        "idle_percent": 100 * (operator.cpu - cpu) / workload.idle_seconds,
    }


def _restart(plane, operator, workload):
    writes, began = len(_writes(plane, workload)), time.monotonic()
    operator.restart()
    eventually(lambda: operator.passes >= workload.count, timeout=PATIENCE_SECONDS, interval=0.25)
    figures = {"restart_seconds": time.monotonic() - began, "restart_cpu": operator.cpu}
    time.sleep(LONGEST_HOLD_SECONDS)  # A needless status could be held back for so long.
    uvloop.run(_quiet(plane, workload))
    writes = len(_writes(plane, workload)) - writes
    return figures | {"restart_writes": writes, "restart_mib": operator.peak_mib}
