"""`python -m rayreconcile`."""

import sys

from rayreconcile.cli import main

if __name__ == "__main__":
    sys.exit(main())
