"""Runs `rayreconcile operator`."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        # Python put this folder first, where this file would hide the standard library's `operator`.
        del sys.path[0]

    from rayreconcile.cli import main

    sys.exit(main(["operator", *sys.argv[1:]]))
