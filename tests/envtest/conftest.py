import itertools
from contextlib import ExitStack

import pytest

from tests.support.operator import OperatorProcess
from tests.support.shared import neighbour_definitions


@pytest.fixture
def operator(control_plane, namespace, tmp_path, show_on_failure):
    """`operator(*flags, env={...})` starts an operator that watches the test's namespace."""
    numbers = itertools.count(1)
    with ExitStack() as stack:

        def start(*flags, env=None, wait=True):
            log = tmp_path / f"operator-{next(numbers)}.log"
            flags = (f"--watch-namespace={namespace}", *flags)
            process = OperatorProcess(control_plane.operator_kubeconfig, log, *flags, env=env)
            show_on_failure(log)
            return stack.enter_context(process).start(wait=wait)

        yield start


@pytest.fixture
def writes(control_plane, namespace):
    """`writes()` lists the operator's writes in the test's namespace so far, as the server saw them."""
    return lambda: control_plane.audit.writes(namespace)


@pytest.fixture(scope="session")
def neighbour_crds(control_plane):
    """Installs the CRDs of Gateway API, cert-manager, Volcano and scheduler-plugins."""
    control_plane.install_crds(neighbour_definitions())
