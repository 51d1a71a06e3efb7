"""The real Prometheus and promtool, and the files of config/monitoring."""

import fcntl
import http.client
import json
import shutil
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import pytest
import yaml

from rayreconcile.control_plane.processes import free_port, kill, spawn
from rayreconcile.control_plane.programs import cache_directory
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG

MONITORING = CONFIG / "monitoring"
RULE_FILE = MONITORING / "alerts.yaml"
ALERTS = {
    rule["alert"]: rule
    for group in yaml.safe_load(RULE_FILE.read_text())["groups"]
    for rule in group["rules"]
}
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())


def debian_program(name: str) -> Path:
    """`prometheus` or `promtool`, unpacked into the cache on first use. conda-forge has no promtool."""
    if not shutil.which("apt-get"):
        return Path(shutil.which(name) or pytest.skip(f"{name} is not on the PATH, and apt-get is absent"))
    prefix = cache_directory() / "programs/debian-prometheus"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not prefix.exists():
            _unpack(prefix)
    return prefix / "usr/bin" / name


def _unpack(prefix):
    """Installing the package would need root, and start a server."""
    with TemporaryDirectory(dir=prefix.parent) as folder:
        Path(folder, "partial").mkdir()
        own_state = ("-qq", f"-oDir::State::Lists={folder}", f"-oDir::Cache={folder}")

        def run(*command):
            return subprocess.check_output(command, cwd=folder, text=True, timeout=600)

        run("apt-get", *own_state, "update")
        # Since Debian 13, promtool is a package of its own.
        apart = run("apt-cache", *own_state, "search", "--names-only", "^promtool$").split()[:1]
        run("apt-get", *own_state, "download", "prometheus", *apart)
        for package in Path(folder).glob("*.deb"):
            run("dpkg-deb", "--extract", package, "unpacked")
        Path(folder, "unpacked").rename(prefix)


def promtool(*arguments):
    command = [debian_program("promtool"), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@contextmanager
def prometheus(folder: Path, job: str, targets: list[str]):
    """Scrapes the targets and evaluates our rules. Gives `ask(path, **parameters)` for its HTTP API."""
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(RULE_FILE)],
        "scrape_configs": [{"job_name": job, "honor_labels": True, "static_configs": [{"targets": targets}]}],
    }
    (folder / "prometheus.yaml").write_text(yaml.safe_dump(settings))
    address, log = f"127.0.0.1:{free_port()}", folder / "prometheus.log"
    flags = ("--config.file=prometheus.yaml", "--storage.tsdb.path=series", f"--web.listen-address={address}")

    def ask(path, **parameters):
        with closing(http.client.HTTPConnection(address, timeout=60)) as connection:
            connection.request("GET", f"/api/v1/{path}?{urlencode(parameters)}")
            response = connection.getresponse()
            assert response.status == 200, response.read()
            return json.load(response)["data"]

    process = spawn([debian_program("prometheus"), *flags], log, cwd=folder)
    try:
        eventually(lambda: "Server is ready" in log.read_text())
        yield ask
    finally:
        kill(process)
