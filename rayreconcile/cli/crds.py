"""`rayreconcile crds`: prints the custom resource definitions."""

import argparse
import sys
from contextlib import suppress

from rayreconcile.crds.definition import as_yaml, definitions


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="rayreconcile crds",
        description="Print the custom resource definitions of ray.io as YAML.",
        epilog="To install them: rayreconcile crds | kubectl apply --server-side --force-conflicts -f -",
    ).parse_args(argv)
    # As in `rayreconcile crds | head`, a reader that has seen enough is no error.
    with suppress(BrokenPipeError):
        sys.stdout.writelines(map(as_yaml, definitions()))
    return 0
