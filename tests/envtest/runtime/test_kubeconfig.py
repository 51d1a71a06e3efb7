"""The real server takes us for whom it takes kubectl for."""

import json
import subprocess
from contextlib import aclosing

import yaml

from rayreconcile.control_plane.programs import program
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile.runtime.requests import Request


def kubectl_identity(path):
    flags = (f"--kubeconfig={path}", f"--cache-dir={path.parent}", "--output=json")
    output = subprocess.check_output([program("kubectl"), "auth", "whoami", *flags])
    return json.loads(output)["status"]["userInfo"]


async def test_impersonation(control_plane, tmp_path):
    config, path = yaml.safe_load(control_plane.kubeconfig.read_text()), tmp_path / "config"
    extra = {"example.org/Scope %": ["one", "two"]}
    config["users"][0]["user"] |= {
        "as": "ann",
        "as-uid": "7",
        "as-groups": ["a", "b"],
        "as-user-extra": extra,
    }
    path.write_text(json.dumps(config))
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    async with aclosing(Client(Credentials(locate(str(path), {})))) as client:
        reply = await client.send(
            Request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", review)
        )
    ours = json.loads(reply)["status"]["userInfo"]
    assert ours["username"] == "ann"
    assert ours == kubectl_identity(path)
