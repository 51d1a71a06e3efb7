"""From each recorded input we make what KubeRay made, and what `plan -f` foretold."""

import pytest

from tests.support.dashboard import Head
from tests.support.planned import expect_foretold, foretell
from tests.support.recorded import case_names, expect_made, read_case
from tests.support.serve import keep_to_usual_ports


@pytest.fixture
def namespace_name(name):
    return read_case(name)["input"]["metadata"]["namespace"]


@pytest.fixture
def replay(api, operator, neighbour_crds):
    """`replay(name)` creates a case's input in its own namespace, under an operator with its flags."""

    def start(name, *, env=None):
        case = read_case(name)
        operator(*case["flags"], env=env)
        planned = foretell(api, case["input"], case["flags"])
        api.create(case["input"])
        return case | {"planned": planned}

    return start


def expect_settled(api, case):
    expect_made(api, case["input"], case["made"])
    expect_foretold(api, case["input"], case["planned"])


@pytest.mark.parametrize("name", case_names("cluster-*"))
def test_cluster(api, replay, name):
    case = replay(name)
    expect_settled(api, case)


@pytest.mark.parametrize("name", case_names("gated-*", "scheduler-cluster-*"))
def test_cluster_with_gates_or_scheduler(api, replay, name):
    case = replay(name)
    expect_settled(api, case)


@pytest.mark.parametrize("name", case_names("service-*"))
def test_service(api, namespace, replay, dashboards, name):
    # As in the recordings, a head answers on Ray's usual ports alone, whatever its Serve config says.
    dashboards.on_new_head[namespace] = keep_to_usual_ports
    case = replay(name, env=dashboards.env)
    expect_settled(api, case)


@pytest.mark.parametrize("name", case_names("job-*", "scheduler-job-*"))
def test_job(api, namespace, replay, dashboards, name):
    job = read_case(name)["input"]
    # No submitter really ran. The recordings took a submitter Job for a submission, and a sidecar for none.
    if job["spec"].get("submissionMode") != "SidecarMode":
        dashboards.on_new_head[namespace] = Head.run_any_job
    case = replay(name, env=dashboards.env)
    expect_settled(api, case)
