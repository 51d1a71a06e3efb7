"""`rayreconcile run` as a child process, with the rights of the shipped role and no others."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import yaml

from rayreconcile.manifests import read_documents
from rayreconcile.run.terminal import START_MARK
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG
from tests.support.proxy import FaultyProxy
from tests.support.remote import ProxiedHead, proxied, status

[ROLE] = read_documents(CONFIG / "rbac/runner-role.yaml")


def runner_kubeconfig(api, namespace, file, *, bound=True):
    """That of a new ServiceAccount, whose context names the namespace."""
    account = api.create(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"generateName": "user-"}}, namespace
    )
    name = account["metadata"]["name"]
    if bound:
        api.apply(ROLE)
        role, user = ROLE["metadata"]["name"], f"{namespace}:{name}"
        api.kubectl(
            "create",
            "rolebinding",
            name,
            f"--clusterrole={role}",
            f"--serviceaccount={user}",
            "-n",
            namespace,
        )
    token = api.request("POST", api.path("ServiceAccount", name, namespace, "token"), {"spec": {}})
    config = yaml.safe_load(api.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": token["status"]["token"]}
    config["contexts"][0]["context"]["namespace"] = namespace
    file.write_text(json.dumps(config))
    return file


class Front(FaultyProxy):
    """The API server for such a user. Simulated pods have no network, so a head's stand-in gets its calls."""

    def __init__(self, api, namespace, dashboards, folder):
        super().__init__(runner_kubeconfig(api, namespace, folder / "kubeconfig"), folder)
        self._namespace, self._dashboards, dashboards.head_type = namespace, dashboards, ProxiedHead
        self.lose_the_reply_to_a_create = False

    async def _handle(self, request):
        if self.lose_the_reply_to_a_create and request.path_qs.endswith("/rayjobs"):  # Not the dry run.
            self.lose_the_reply_to_a_create = False
            self.fail("POST", "rayjobs", "lose reply")
        if not (found := proxied(request)):
            return await super()._handle(request)
        head = self._dashboards.head(self._namespace, found[0].rpartition("-head")[0])
        return (
            await head.handle(found[1]) if head else status(503, "ServiceUnavailable", "no route to the pod")
        )


def begin(job, output):
    """Waits for the submission, and starts its program."""
    job_id, head = job.expect("Running", jobStatus="RUNNING")["jobId"], job.head()
    head.print(job_id, f"Runtime env is setting up.\n{START_MARK}\n".encode() + output)
    return head, job_id


class Run:
    def __init__(self, command, folder, logs, patience):
        self._out, self._err, self._patience = logs.with_suffix(".out"), logs.with_suffix(".err"), patience
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)

    @property
    def out(self):
        return self._out.read_bytes()

    @property
    def err(self):
        return self._err.read_text()

    def says(self, pattern):
        return self._until(lambda: re.search(pattern, self.err))

    def shows(self, output):
        self._until(lambda: output in self.out)

    def wait(self):
        return self.process.wait(self._patience)

    def _until(self, condition):
        def holds():
            ended, found = self.process.poll() is not None, condition()
            if ended and not found:
                raise RuntimeError(f"run has ended with {self.process.returncode}:\n{self.err}")
            return found

        return eventually(holds, timeout=self._patience, interval=0.05)


@contextmanager
def runs(folder, kubeconfig, show_on_failure, *, program=(sys.executable, "-m", "rayreconcile"), patience=90):
    """Gives `start(name, *arguments)`, which runs in the folder and keeps its logs beside it."""
    with ExitStack() as stack:

        def start(name, *arguments):
            command = [*program, "run", f"--kubeconfig={kubeconfig}", f"--name={name}", *arguments]
            run = Run(command, folder, folder.with_name(name), patience)
            for suffix in (".out", ".err"):
                show_on_failure(folder.with_name(name + suffix))
            stack.callback(run.process.wait)
            stack.callback(run.process.kill)
            return run

        yield start
