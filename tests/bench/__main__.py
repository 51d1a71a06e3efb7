"""The benchmark: `make bench`, or `python -m tests.bench --help`. docs/performance.md has the method."""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

from tests.bench import report
from tests.bench.measure import measure
from tests.bench.planes import control_planes
from tests.bench.results import Results
from tests.bench.sides import FLOOR, OURS, ROOT, available_sides, with_bytecode
from tests.bench.workloads import WORKLOADS, Clusters, Neighbour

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


def applies(workload, side):
    if side == FLOOR:
        return isinstance(WORKLOADS[workload], Clusters)
    return side == OURS or not isinstance(WORKLOADS[workload], Neighbour)


def run_rows(rows, runs, results, env):
    """Round by round, so that a slow spell of the machine does not fall on one side alone."""
    due = [(turn, *row) for turn, row in product(range(runs), rows) if len(results.of(*row)) <= turn]
    with closing(control_planes(len(due))) as planes:
        for (turn, name, side), plane in zip(due, planes, strict=True):
            workload = replace(WORKLOADS[name], idle_seconds=0) if turn else WORKLOADS[name]
            results.add({"workload": name, "side": side} | measure(plane, workload, side, SIDES[side], env))
            print(f"{time.strftime('%X')} {report.progress(results.runs[-1])}", flush=True)


def main():
    arguments = parse_arguments()
    results = Results(arguments.output / "runs.jsonl")
    if arguments.publish:
        report.publish(results, ROOT / "docs/performance.md")
    else:
        rows = [row for row in product(arguments.workloads, arguments.sides) if applies(*row)]
        if not arguments.resume:
            results.forget(rows)
        run_rows(rows, arguments.runs, results, with_bytecode(arguments.output / "bytecode"))
    print(f"\n{report.tables(results)}")


if __name__ == "__main__":
    main()
