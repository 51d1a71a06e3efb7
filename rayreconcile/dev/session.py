"""One run of `rayreconcile dev`, as its user sees it."""

import json
import shlex
import shutil
from collections.abc import Sequence
from functools import partial

from rayreconcile.control_plane.api import Api, ApiError, KubectlError, Object
from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.waiting import eventually
from rayreconcile.control_plane.watch import Watch
from rayreconcile.dev import jobs, progress
from rayreconcile.dev.addresses import offers
from rayreconcile.dev.display import Display
from rayreconcile.dev.launcher import DevError, Machine

_REFRESH_SECONDS = 0.2


class Session:
    def __init__(self, machine: Machine, display: Display) -> None:
        self._machine = machine
        self._display = display
        self._said: set[str] = set()
        self._ports: dict[tuple[str, int], int] = {}
        self._finished: dict[str, Object] = {}

    def start(self) -> None:
        """Wait for the control plane and the operator, and say how to reach them."""
        self._display.say("Starting Kubernetes")
        while not self._listen():
            pass
        machine = self._machine.options
        self._api = Api(machine.kubeconfig)
        self._watches = {
            kind: Watch(self._api, kind, partial(self._on_change, kind))
            for kind in (*progress.KINDS, "Service", "Event")
        }
        for watch in self._watches.values():
            watch.start()
        lines = [f"export KUBECONFIG={shlex.quote(str(machine.kubeconfig))}"]
        if not shutil.which("kubectl"):
            lines.append(f'export PATH={shlex.quote(str(program("kubectl").parent))}:"$PATH"')
        commands = "".join(f"  {line}\n" for line in lines)
        self._display.say(
            f"\nKubernetes and the operator are running. For kubectl in another terminal:\n{commands}"
        )
        self._display.say(
            f"The operator's log is {machine.operator_log}\nCtrl-C stops and removes everything.\n"
        )

    def apply(self, file: str, documents: Sequence[Object]) -> list[Object]:
        """Apply as `kubectl apply` does, making any namespace that is missing."""
        applied = []
        for document in documents:
            verb = ["apply"] if document["metadata"].get("name") else ["create", "--save-config"]
            if document["kind"] == "CustomResourceDefinition":
                verb = ["apply", "--server-side", "--force-conflicts"]  # Too large for the other way.
            try:
                self._prepare_namespace(str(document["metadata"].get("namespace") or "default"))
                reply = self._api.kubectl(*verb, "-f", "-", "-o", "json", stdin=json.dumps(document))
            except (ApiError, KubectlError) as error:
                raise DevError(f"{file}: {str(error).replace('STDIN', document['kind'])}") from None
            applied.append(json.loads(reply))
        return applied

    def follow(self) -> None:
        while True:
            self._refresh()

    def follow_jobs(self, applied: Sequence[Object]) -> bool:
        """Show progress until the RayJobs among `applied` have finished, and tell whether all succeeded."""
        awaited = [obj["metadata"]["uid"] for obj in applied if obj["kind"] == "RayJob"]
        results = []
        while awaited:
            self._refresh()
            for uid in self._finished.keys() & awaited:
                awaited.remove(uid)
                job = self._finished[uid]
                results.append(jobs.succeeded(job))
                name = progress.display_name(job)
                if jobs.finished(job):
                    self._display.say(f"\nOutput of RayJob {name}:\n{jobs.output(self._api, job)}")
                self._display.say(f"RayJob {name} {'succeeded' if results[-1] else 'did not succeed'}.")
        return all(results)

    def _on_change(self, kind: str, obj: Object, gone: bool) -> None:
        # Noted as it happens, because a finished job may delete itself.
        if kind == "RayJob" and (gone or jobs.finished(obj)):
            self._finished.setdefault(obj["metadata"]["uid"], obj)

    def _prepare_namespace(self, name: str) -> None:
        if self._api.get("Namespace", name) is None:
            self._api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        # Pods are refused until the namespace has it.
        eventually(lambda: self._api.get("ServiceAccount", "default", name))

    def _listen(self) -> bool:
        """Pass on what the machine says, and tell whether it said that it is ready."""
        ready = False
        for message in self._machine.messages(_REFRESH_SECONDS):
            if "notice" in message:
                self._display.say(message["notice"])
            ready = ready or "ready" in message
        return ready

    def _refresh(self) -> None:
        self._listen()
        seen = {kind: list(watch.objects.values()) for kind, watch in self._watches.items()}
        self._display.show(
            [
                row
                for kind in progress.KINDS
                for row in sorted(progress.describe(kind, obj) for obj in seen[kind])
            ]
        )
        for text in filter(None, map(progress.warning, seen["Event"])):
            self._say_once(text)
        if not self._machine.options.simulated:
            for offer in offers(seen["Service"], seen["Pod"]):
                target = offer.host, offer.port
                self._ports[target] = self._ports.get(target) or self._machine.publish(*target)
                self._say_once(
                    f"{offer.title}: http://127.0.0.1:{self._ports[target]}\n  {offer.advice}".rstrip()
                )

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._display.say(text)
