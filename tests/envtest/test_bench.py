"""The benchmark's harness, on workloads too small to say anything about speed."""

import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest

from tests.bench import report
from tests.bench.results import Results
from tests.bench.sides import FLOOR, OURS, ROOT, available_sides
from tests.bench.workloads import Clusters, Jobs, Neighbour

WRITES_OF_A_JOB = {
    "patch rayjobs 200": 2,
    "patch rayjobs/status 200": 3,
    "create rayclusters 201": 1,
    "patch rayclusters/status 200": 1,
    "create services 201": 2,
    "create pods 201": 4,
    "create events 201": 6,
}


@pytest.mark.alone  # It reads the CPU time of servers that are its children.
def test_runs_are_measured_saved_and_published(control_plane, namespace, tmp_path):
    flags = (f"--watch-namespace={namespace}", "--enable-leader-election=false")
    rows = {
        ("clusters-1000", OURS): Clusters(2, workers=1, idle_seconds=0.1, namespace=namespace),
        ("job-1", OURS): Jobs(1, namespace=namespace),
        ("neighbour", OURS): Neighbour(10, namespace=namespace),
        ("workers-1000", FLOOR): Clusters(1, workers=2, namespace=namespace),
    }
    for (name, side), workload in rows.items():
        figures = workload.measure(control_plane, side, (*available_sides()[side], *flags), {})
        Results(tmp_path / "runs.jsonl").add({"workload": name, "side": side, "machine": "any", **figures})

    results = Results(tmp_path / "runs.jsonl")
    (clusters,) = results.of("clusters-1000", OURS)
    assert clusters["sorts"]["create pods 201"] == 4
    assert results.median("job-1", OURS, "seconds") >= 1
    page = shutil.copy(ROOT / "docs/performance.md", tmp_path / "performance.md")
    report.publish(results, page)
    assert f"writes after a restart | at most 0 | {clusters['restart_writes']} |" in page.read_text()
    assert "| `job-1`: time over the faster KubeRay's | at most 0.7 |  | not measured |" in page.read_text()
    api_server, etcd = clusters["kube-apiserver_cpu"], clusters["etcd_cpu"]
    assert api_server > 0
    assert f"| `clusters-1000` | {api_server:.1f} | {etcd:.1f} |" in page.read_text()
    assert "workers-1000" in "".join(ElementTree.parse(page.with_suffix(".svg")).getroot().itertext())


@pytest.mark.alone
@pytest.mark.parametrize("side", [FLOOR, OURS])
def test_the_floor_for_jobs_makes_the_writes_that_the_operator_needs(control_plane, namespace, side):
    command = (*available_sides()[side], f"--watch-namespace={namespace}", "--enable-leader-election=false")
    sorts = Jobs(2, namespace=namespace).measure(control_plane, side, command, {})["sorts"]

    needed = Counter({sort: 2 * count for sort, count in WRITES_OF_A_JOB.items()})
    assert not needed - sorts
    # The operator adds statuses of progress, as many as the timing allows.
    assert all(side == OURS and ("/status" in each or each.endswith("409")) for each in sorts - needed)
