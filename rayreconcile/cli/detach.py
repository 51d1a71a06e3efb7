"""`rayreconcile detach`: takes away what would block deletions and node drains once the operator is gone."""

import argparse
import signal
import sys
import time
from datetime import UTC, datetime, timedelta

from rayreconcile.operator.options import OperatorOptions
from rayreconcile.plan.admission import NAMESPACE
from rayreconcile.plan.reading import Source, connected
from rayreconcile.reconcile.detaching import SELECTORS, steps, warnings
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.leader.election import Timing
from rayreconcile.runtime.leader.lease import LEASES, holder
from rayreconcile.runtime.requests import request_for
from rayreconcile_api.v1 import RayCluster

ROUNDS = 4
PAUSE_SECONDS = 1
"""Between rounds. An operator that still runs puts back within it what was taken away."""
RENEWED_WITHIN = timedelta(seconds=Timing.lease)


def main(argv: list[str]) -> int:
    given = _parser().parse_args(argv)
    try:
        with connected(given.kubeconfig) as source:
            namespace = None if given.all_namespaces else given.namespace or source.default_namespace()
            failures = _detach(source, namespace, dry_run=given.dry_run)
    except (ApiError, FatalError) as error:
        failures = [str(error)]
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    for failure in failures:
        print(f"rayreconcile detach: {failure}", file=sys.stderr)
    return 1 if failures else 0


def _detach(source: Source, namespace: str | None, *, dry_run: bool) -> list[str]:
    """Goes on until a look finds nothing left. Returns what went wrong."""
    # With one namespace named, an operator that runs may well be another team's.
    if namespace is None and not dry_run and (leader := _leading_namespace(source)):
        return [f"an operator renews its Lease in {leader}. Remove it first, or name a namespace with -n"]
    for cluster in source.list(RayCluster.resource, namespace):
        for warning in warnings(cluster):
            print("warning: RayCluster {namespace}/{name}:".format(**cluster["metadata"]), warning)
    for _ in range(ROUNDS):
        due = [
            step
            for resource, selector in SELECTORS.items()
            for stored in source.list(resource, namespace, selector)
            for step in steps(resource, stored)
        ]
        if not due:
            print(f"No finalizer or budget of the operator's is left in {namespace or 'any namespace'}.")
            return []
        failures = []
        for words, write in due:
            line = f"{write.target.resource.kind} {write.target.namespace}/{write.target.name}: {words}"
            try:
                if not dry_run:
                    source.run(source.client.send(request_for(write)))
                print(line + " (dry run)" * dry_run)
            except ApiError as error:
                if not (error.not_found or error.code == 409):  # The next round sees what has changed.
                    failures.append(f"{line}: {error}")
        if failures or dry_run:
            return failures
        time.sleep(PAUSE_SECONDS)
    return ["what was taken away keeps coming back. Remove the operator first, then run this again"]


def _leading_namespace(source: Source) -> str:
    """Where an operator still leads. The Lease of one that was killed is waited out."""

    def renewals() -> dict[str, str]:
        return {
            each["metadata"]["namespace"]: renewed
            for each in source.list(LEASES, None)
            if each["metadata"]["name"] == OperatorOptions.lease and holder(each)
            if (renewed := each["spec"].get("renewTime"))
            if datetime.now(UTC) - datetime.fromisoformat(renewed) < RENEWED_WITHIN
        }

    first, deadline = renewals(), time.monotonic() + RENEWED_WITHIN.total_seconds()
    while (latest := renewals()) and time.monotonic() < deadline:
        if renewing := [each for each, renewed in latest.items() if renewed != first.get(each)]:
            return renewing[0]
        time.sleep(PAUSE_SECONDS)
    return ""


def _namespace(text: str) -> str:
    if NAMESPACE.fullmatch(text):
        return text
    raise argparse.ArgumentTypeError(f"expected the name of one namespace, not {text!r}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rayreconcile detach",
        description="After the operator has been removed, take away its disruption budgets, its finalizers, "
        "its marks on protected heads and the conditions that only it updates, and say which sleeping "
        "clusters another operator would wake. No pod is stopped, and no spec is changed.",
        allow_abbrev=False,
    )
    where = parser.add_mutually_exclusive_group().add_argument
    where("-n", "--namespace", type=_namespace, help="(default: the kubeconfig's)")
    where("-A", "--all-namespaces", action="store_true", help="every namespace")
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and write nothing")
    parser.add_argument("--kubeconfig", default="", metavar="FILE", help="(default: as kubectl finds it)")
    return parser
