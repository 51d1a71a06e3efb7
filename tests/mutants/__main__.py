"""Breaks the reconcilers' decisions one at a time, and counts how many of them the unit tests catch."""

import argparse
import random
import sys
import time
from collections import Counter
from pathlib import Path

from tests.mutants.mutations import Program
from tests.mutants.trials import with_trials

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "rayreconcile/reconcile"
REQUIRED = 0.9


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("--sample", type=int, default=200, help="how many mutants to try (default: 200)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="repeats an earlier sample")
    parser.add_argument("--under", type=Path, default=SOURCE, help="mutate only this file or folder")
    return parser.parse_args()


def try_all(trials, sample):
    """Returns the survivors."""
    survivors = []
    for mutant in sample:
        catch = trials.catch(mutant)
        what = f"{mutant.path.relative_to(ROOT)}:{mutant.line}: {mutant.change}"
        if catch is None:
            survivors.append(mutant)
            print(f"survived  {what}", flush=True)
        elif catch.endless:
            print(f"caught as an endless loop in {catch.test}  {what}", flush=True)
    return survivors


def main():
    arguments, start = parse_arguments(), time.monotonic()
    program = Program(SOURCE)
    population = [each for each in program.mutants if each.path.is_relative_to(arguments.under.resolve())]
    drawn = random.Random(arguments.seed).sample(population, min(arguments.sample, len(population)))
    if not (sample := sorted(drawn, key=lambda each: (each.path, each.line))):
        sys.exit("There is no mutant to try")
    print(f"Seed {arguments.seed}: {len(sample)} of {len(population)} mutants", flush=True)

    packages = ("rayreconcile", "tests")
    survivors = with_trials(program, ROOT / "tests/unit", packages, lambda trials: try_all(trials, sample))

    survived = Counter(each.kind for each in survivors)
    for kind, tried in Counter(each.kind for each in sample).most_common():
        print(f"{kind}: {tried - survived[kind]} of {tried}")
    caught, seconds = len(sample) - len(survivors), time.monotonic() - start
    print(f"Caught {caught} of {len(sample)} ({caught / len(sample):.1%}) in {seconds:.0f} s")
    if caught / len(sample) < REQUIRED:
        sys.exit(f"The unit tests must catch {REQUIRED:.0%}")


if __name__ == "__main__":
    main()
