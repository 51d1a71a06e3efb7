"""How the tests share the machine.

`make test` runs one control plane at a time, and sorts the tests by what they need:

- Those that use `control_plane` or `dev` run side by side on one, under pytest-xdist.
- Those marked `alone` run one after another.
- The rest need no server, and run meanwhile.

To be safe beside others, a test keeps to its `namespace`. Its `operator`, `node`, `dashboards` and `writes`
see no other. Anything cluster-wide that it makes has a name of its own, and selects only that namespace. It
takes ports from `free_port`, and waits with `eventually`. It is marked `alone` if it starts a control plane
or a `dev`, restarts the API server, looks at all namespaces, or installs a CRD that changes what other
operators do. Tests in tests/ray take turns, so that one Ray runs at a time, unless marked `without_ray`.

Plain pytest runs any test, with no option.
"""

import os
import signal
from pathlib import Path

import pytest

from rayreconcile.control_plane.processes import last_lines
from tests.support.side_by_side import Host, hosts_directory

pytest_plugins = ["rayreconcile.testing.fixtures"]

LOGS = pytest.StashKey[list]()


def pytest_configure(config):
    # Kubernetes' programs otherwise spend much of their short lives collecting garbage.
    os.environ.setdefault("GOGC", "400")
    # A shell starts a background command with SIGINT ignored, which every child would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if config.getoption("numprocesses", None):
        config.pluginmanager.register(Host())


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects, and before pytest-xdist reads the groups.
def pytest_collection_modifyitems(items):
    for item in items:
        if _lasting_server(item) and not item.get_closest_marker("alone"):
            item.add_marker("side_by_side")
        if "dev" in item.fixturenames and not item.get_closest_marker("without_ray"):
            item.add_marker(pytest.mark.xdist_group("ray"))
    items.sort(key=_turn)


def _lasting_server(item):
    return not {"control_plane", "dev"}.isdisjoint(item.fixturenames)


def _turn(item):
    """Tests that start their own servers come before the first use of one that lasts to the end."""
    suite = item.path.relative_to(Path(__file__).parent).parts[0]
    # The manual's come last, because the public `node` that they start runs the pods of every namespace.
    late = _lasting_server(item) or suite == "test_manual.py"
    return suite if late else "", not item.get_closest_marker("alone"), not item.get_closest_marker("lengthy")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if hosts_directory(item.config) and item.get_closest_marker("alone"):
        pytest.fail("this test must run alone: leave out -n, or add -m side_by_side")


@pytest.fixture
def show_on_failure(request):
    """`show_on_failure(path)` adds the end of that log to the test's report."""
    return request.node.stash.setdefault(LOGS, []).append


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        report.sections += [(str(log), last_lines(log, 100)) for log in item.stash.get(LOGS, [])]
    return report
