"""Everything here is confined to the test's namespace, so that tests can share one control plane."""

import itertools
import secrets
from contextlib import ExitStack
from functools import cache, partial

import pytest

from rayreconcile.cli.flags import UsageError
from rayreconcile.cli.startup import StartupError, interpret
from rayreconcile.control_plane.node import SimulatedNode
from tests.support.chart import install_account
from tests.support.dashboard import Dashboards
from tests.support.live_cluster import LivePond
from tests.support.live_job_pair import JobPair
from tests.support.live_service import LiveGreeter
from tests.support.operator import ForkedOperator, OperatorProcess
from tests.support.proxy import FaultyProxy
from tests.support.shared import neighbour_definitions
from tests.support.side_by_side import SharedPlane, hosts_directory


@pytest.fixture(scope="session")
def control_plane(request, tmp_path_factory):
    if hosts := hosts_directory(request.config):
        return SharedPlane(hosts, tmp_path_factory.mktemp("plane"))
    return request.getfixturevalue("control_plane")  # The public one.


@pytest.fixture
def namespace_name():
    """Override it where the name matters."""
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture
def node(api, namespace_name):
    with SimulatedNode(api, namespace_name) as simulated:
        yield simulated


@pytest.fixture
def namespace(api, namespace_name, node):
    """It is not deleted, which would cost the server more than most tests do."""
    api.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace_name}})
    return namespace_name


@pytest.fixture(scope="session")
def shipped_account(control_plane):
    """`shipped_account(scheduler)` is a kubeconfig with the rights that the Helm chart gives the operator."""
    return cache(partial(install_account, control_plane))


def _scheduler(flags):
    try:
        return interpret(flags, {}).options.batch_scheduler
    except (StartupError, UsageError):  # The operator is to report those itself.
        return ""


@pytest.fixture
def operator(request, shipped_account, namespace, tmp_path, show_on_failure):
    """`operator(*flags, env={...})` starts an operator that watches the test's namespace, under our RBAC."""
    numbers = itertools.count(1)
    make = OperatorProcess if request.node.get_closest_marker("fresh_interpreter") else ForkedOperator
    with ExitStack() as stack:

        def start(*flags, env=None, wait=True):
            log = tmp_path / f"operator-{next(numbers)}.log"
            flags = (f"--watch-namespace={namespace}", *flags)
            process = make(shipped_account(_scheduler(flags)), log, *flags, env=env)
            show_on_failure(log)
            return stack.enter_context(process).start(wait=wait)

        yield start


@pytest.fixture
def writes(control_plane, namespace):
    """`writes()` lists the operator's writes in the test's namespace so far, as the server saw them."""
    return lambda: control_plane.audit.writes(namespace)


@pytest.fixture(scope="session")
def neighbour_crds(request, control_plane):
    """Installs the CRDs of Gateway API, cert-manager, Volcano and scheduler-plugins."""
    definitions = neighbour_definitions()
    if not hosts_directory(request.config):  # The shared control plane starts with them.
        control_plane.install_crds(definitions)


@pytest.fixture
def pond(api, namespace):
    return LivePond(api, namespace)


@pytest.fixture
def proxy(control_plane, tmp_path):
    """Start the operator behind it with `operator(f"--kubeconfig={proxy.kubeconfig}")`."""
    with FaultyProxy(control_plane.operator_kubeconfig, tmp_path) as running:
        yield running


@pytest.fixture
def dashboards(api, namespace_name):
    """Stand-ins for Ray's dashboards, which `operator(env=dashboards.env)` reaches."""
    with Dashboards(api, namespace_name) as running:
        yield running


@pytest.fixture
def greeter(api, namespace, dashboards):
    return LiveGreeter(api, namespace, dashboards)


@pytest.fixture
def job_pair(api, namespace, dashboards, writes):
    return JobPair(api, namespace, dashboards, writes)
