"""The benchmark: `make bench`, or `python -m tests.bench --help`. docs/performance.md has the method."""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

from tests.bench import report, usage
from tests.bench.planes import control_planes
from tests.bench.results import Results
from tests.bench.sides import ROOT, available_sides, with_bytecode
from tests.bench.suites import WORKLOADS

SIDES = available_sides()


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument(
        "--sides", nargs="+", choices=SIDES, default=list(SIDES), help="KubeRay needs KUBERAY_BINARY"
    )
    parser.add_argument("--runs", type=int, default=3, help="of each workload on each side")
    parser.add_argument("--output", type=Path, default=ROOT / "build/bench", help="the folder for results")
    parser.add_argument("--resume", action="store_true", help="add to the chosen rows; else they start anew")
    parser.add_argument("--publish", action="store_true", help="run nothing, and rewrite the figures in docs")
    return parser.parse_args()


def run_rows(rows, runs, results, env):
    """Round by round, so that a slow spell of the machine does not fall on one side alone."""
    due = [(turn, *row) for turn, row in product(range(runs), rows) if len(results.of(*row)) <= turn]
    # Those with a control plane of their own come first, so that no other stands by meanwhile.
    due.sort(key=lambda run: WORKLOADS[run[1]].needs_plane)
    with closing(control_planes(sum(WORKLOADS[name].needs_plane for _, name, _ in due))) as planes:
        for turn, name, side in due:
            workload = WORKLOADS[name]
            if turn and getattr(workload, "idle_seconds", 0):
                workload = replace(workload, idle_seconds=0)
            figures = workload.measure(next(planes) if workload.needs_plane else None, side, SIDES[side], env)
            results.add({"workload": name, "side": side, "machine": usage.machine()} | figures)
            print(f"{time.strftime('%X')} {report.progress(results.runs[-1])}", flush=True)


def main():
    arguments = parse_arguments()
    results = Results(arguments.output / "runs.jsonl")
    if arguments.publish:
        report.publish(results, ROOT / "docs/performance.md")
    else:
        chosen = product(arguments.workloads, arguments.sides)
        rows = [(name, side) for name, side in chosen if side in WORKLOADS[name].sides]
        if not arguments.resume:
            results.forget(rows)
        run_rows(rows, arguments.runs, results, with_bytecode(arguments.output / "bytecode"))
    print(f"\n{report.tables(results)}")


if __name__ == "__main__":
    main()
