"""Runs the Dockerfile's steps in a folder, and the result as a pod would. No image is built."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.support.operator import OperatorProcess

ROOT = Path(__file__).parents[2]
# Every mount below is private to the namespace that `unshare` makes.
_POD = """
mount -t tmpfs run /run
mkdir -p /run/secrets/kubernetes.io
cp -r "$0" /run/secrets/kubernetes.io/serviceaccount
for folder in / /run /tmp /dev/shm; do
    if mountpoint -q $folder; then mount -o remount,bind,ro $folder; fi
done
cd /
exec unshare --user "$@"
"""


def instructions() -> list[tuple[str, str]]:
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    return [tuple(line.split(" ", 1)) for line in lines if line and not line.startswith("#")]


def in_cluster(kubeconfig: Path, namespace: str) -> tuple[dict, dict]:
    """The files and the variables that give a pod this kubeconfig's access."""
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    authority, server = b64decode(cluster["certificate-authority-data"]).decode(), urlsplit(cluster["server"])
    variables = {"KUBERNETES_SERVICE_HOST": server.hostname, "KUBERNETES_SERVICE_PORT": str(server.port)}
    return {"token": token, "ca.crt": authority, "namespace": namespace}, variables


class Image:
    def __init__(self, folder: Path):
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"]}
        self._copy_context()
        for keyword, text in instructions():
            text = self._rooted(text.removeprefix("--mount=target=/source"))
            if keyword == "ENV":
                name, value = text.split("=", 1)
                self.env[name] = value.replace("$PATH", self.env["PATH"])
            elif keyword == "RUN":
                subprocess.run(["sh", "-ec", text], env=os.environ | self.env, cwd=folder, check=True)
            elif keyword == "USER":
                self.user, self.group = text.split(":")
            else:
                assert keyword in ("FROM", "ENTRYPOINT"), f"{keyword} is not imitated"

    def pod(self, container: dict, kubeconfig: Path, namespace: str, log: Path, *flags) -> OperatorProcess:
        """Runs a container as the image's user, on a read-only root, with in-cluster credentials."""
        files, variables = in_cluster(kubeconfig, namespace)
        (account := log.with_suffix(".account")).mkdir()
        for name, text in files.items():
            (account / name).write_text(text)
        process = OperatorProcess(kubeconfig, log)
        process.command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec", _POD, account]
        process.command += [f"--map-user={self.user}", f"--map-group={self.group}"]
        process.command += [*map(self._rooted, container["command"]), *flags, *container["args"]]
        process.env = self.env | {each["name"]: each["value"] for each in container.get("env") or ()}
        process.env |= variables
        return process

    def _rooted(self, text: str) -> str:
        return re.sub(r"(?<![\w/])(?=/(opt/rayreconcile|source|manager)\b)", str(self.folder), text)

    def _copy_context(self):
        (source := self.folder / "source").mkdir()
        for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(ROOT / name, source)


def entry_point() -> list[str]:
    return json.loads(dict(instructions())["ENTRYPOINT"])
