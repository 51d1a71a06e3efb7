"""The Dockerfile's steps, outside an image."""

import subprocess
import sys

import pytest

from tests.support.chart import container, render
from tests.support.image import Image, entry_point
from tests.support.monitoring import Ports

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a pod is imitated with Linux namespaces")


@pytest.fixture
def image(tmp_path_factory):
    return Image(tmp_path_factory.mktemp("image"))


@pytest.mark.lengthy
def test_it_runs_as_the_chart_runs_it(image, shipped_account, namespace, pond, tmp_path):
    check_modules(image)
    manager = container(render({"watchNamespace": [namespace], "leaderElectionEnabled": False}))
    assert manager["command"] == entry_point()
    assert int(image.user) > 0
    manager["env"] = [{"name": "PYTHONVERBOSE", "value": "1"}]
    ports, log = Ports(), tmp_path / "operator.log"
    with image.pod(manager, shipped_account(""), namespace, log, *ports.flags) as process:
        process.start()
        assert ports.probe("/metrics") == (200, "ok")
        pond.start()
        assert process.stop() == 0

    sources = [line for line in process.output().splitlines() if line.startswith("# code object from")]
    assert len(sources) > 300
    assert [line for line in sources if not line.endswith(".pyc'")] == [], "these were compiled at start"
    assert [line for line in process.logs() if line["level"] != "info"] == []


def check_modules(image):
    """It holds the exporters, and nothing that only `dev` needs."""

    def has(module):
        return (
            subprocess.run(
                ["python", "-Pc", f"import {module}"], env=image.env, capture_output=True
            ).returncode
            == 0
        )

    assert has("opentelemetry.exporter.otlp.proto.grpc.trace_exporter")
    assert has("kubernetes_asyncio.config.kube_config")
    assert [module for module in ("ray", "rattler", "rich", "pytest") if has(module)] == []
