"""From each recorded input we make what KubeRay made, and what `plan -f` foretold."""

import pytest

from tests.support.dashboard import Head
from tests.support.planned import expect_foretold, foretell
from tests.support.recorded import case_names, expect_made, read_case
from tests.support.serve import keep_to_usual_ports


@pytest.fixture
def replay(api, operator, neighbour_crds):
    """`replay(name)` creates a case's input in its own namespace, under an operator with its flags."""
    namespaces = []

    def start(name, *, env=None):
        case = read_case(name)
        namespaces.append(case["input"]["metadata"]["namespace"])
        api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespaces[-1]}})
        operator(*case["flags"], f"--watch-namespace={namespaces[-1]}", env=env)
        planned = foretell(api, case["input"], case["flags"])
        api.create(case["input"])
        return case | {"planned": planned}

    yield start
    for namespace in namespaces:
        api.delete("Namespace", namespace)
        for kind in ("RayService", "RayJob", "RayCluster"):
            for each in api.list(kind, namespace):
                if each["metadata"].get("finalizers"):
                    api.patch(kind, each["metadata"]["name"], namespace, {"metadata": {"finalizers": None}})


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
def test_service(api, replay, dashboards, name):
    # As in the recordings, a head answers on Ray's usual ports alone, whatever its Serve config says.
    dashboards.on_new_head[read_case(name)["input"]["metadata"]["namespace"]] = keep_to_usual_ports
    case = replay(name, env=dashboards.env)
    expect_settled(api, case)


@pytest.mark.parametrize("name", case_names("job-*", "scheduler-job-*"))
def test_job(api, replay, dashboards, name):
    job = read_case(name)["input"]
    # No submitter really ran. The recordings took a submitter Job for a submission, and a sidecar for none.
    if job["spec"].get("submissionMode") != "SidecarMode":
        dashboards.on_new_head[job["metadata"]["namespace"]] = Head.run_any_job
    case = replay(name, env=dashboards.env)
    expect_settled(api, case)
