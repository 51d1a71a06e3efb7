"""The groups of workloads. Each is a module, and gets a table of its own. It has:

- `TITLE`, above that table.
- `WORKLOADS`, by name. Each has `sides`, and `measure(plane, side, command, env)`, which returns the figures
  of one run, with `seconds` among them. `plane` is a new control plane, or None if `needs_plane` is false.
- `COLUMNS`, which gives for each heading the key of a figure and its format.
- `TARGETS`.
"""

from tests.bench import real_ray, scale, tenants, workloads

SUITES = (real_ray, workloads, tenants, scale)
WORKLOADS = {name: workload for suite in SUITES for name, workload in suite.WORKLOADS.items()}
TARGETS = [target for suite in SUITES for target in suite.TARGETS]
