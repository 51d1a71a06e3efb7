"""`rayreconcile crds`: prints the custom resource definitions."""

import argparse
import sys
from contextlib import suppress

from rayreconcile.crds.definition import as_yaml, definitions
from rayreconcile.reconcile import annotations as keys
from rayreconcile_api.base import Json

# To delete a CRD is to delete every resource of its kind.
_NEVER_PRUNED = {keys.ARGO_SYNC_OPTIONS: "Prune=false,Delete=false", keys.FLUX_PRUNE: "disabled"}


def shipped_yaml(definition: Json) -> str:
    return as_yaml(definition | {"metadata": definition["metadata"] | {"annotations": _NEVER_PRUNED}})


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="rayreconcile crds",
        description="Print the custom resource definitions of ray.io as YAML.",
        epilog="To install them: rayreconcile crds | kubectl apply --server-side --force-conflicts -f -",
    ).parse_args(argv)
    # As in `rayreconcile crds | head`, a reader that has seen enough is no error.
    with suppress(BrokenPipeError):
        sys.stdout.writelines(map(shipped_yaml, definitions()))
    return 0
