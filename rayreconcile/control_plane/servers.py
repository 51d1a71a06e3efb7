"""A real Kubernetes control plane on loopback: etcd, kube-apiserver and kube-controller-manager."""

import base64
import json
import secrets
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import trustme

from rayreconcile.control_plane import saved_crds
from rayreconcile.control_plane.api import Api, ApiError, Object
from rayreconcile.control_plane.audit import AuditLog
from rayreconcile.control_plane.processes import check_running, free_port, kill, spawn
from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.waiting import eventually
from rayreconcile.control_plane.watch import UNREACHABLE

PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager")
SERVICE_RANGE = "10.96.0.0/16"
API_SERVICE_ADDRESS = "10.96.0.1"
_SERVER_NAMES = (
    "127.0.0.1",
    "localhost",
    API_SERVICE_ADDRESS,
    "kubernetes",
    "kubernetes.default",
    "kubernetes.default.svc",
    "kubernetes.default.svc.cluster.local",
)
_CONTROLLERS = ("garbagecollector", "job", "endpointslice", "endpoint", "namespace")
_SERVICE_ACCOUNT_CONTROLLERS = ("serviceaccount", "root-ca-cert-publisher")
_ETCD_SOCKET = "etcd:2379"
POLICY_CONTROLLERS = ("disruption", "resourcequota", "pvc-protection", "pv-protection")
_USERS = ("admin", "controller-manager", "operator")


class ControlPlane:
    """A context manager. It has no scheduler and no node: see `SimulatedNode`.

    `kubeconfig` and `api` act as an administrator. `operator_kubeconfig` has the same rights under another
    name, so that `audit` can tell the operator's writes from the test's. It serves `crds` from its start.
    """

    def __init__(
        self,
        *,
        crds: Sequence[Object] = (),
        service_account_admission: bool = False,
        api_server_flags: Sequence[str] = (),
        more_controllers: Sequence[str] = (),
        directory: Path | None = None,
        port: int | None = None,
    ) -> None:
        self._crds = crds
        self._service_accounts = service_account_admission
        self._extra_flags = api_server_flags
        self._more_controllers = more_controllers
        self._given_directory = directory
        self._given_port = port
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        for name in PROGRAMS:
            program(name)
        with ExitStack() as stack:
            self.directory = self._given_directory or Path(
                stack.enter_context(tempfile.TemporaryDirectory(prefix="control-plane-"))
            )
            self.port = self._given_port or free_port()
            self.url = f"https://127.0.0.1:{self.port}"
            self.audit = AuditLog(self.directory)
            self._write_credentials()
            self.api = Api(self.kubeconfig)
            stack.callback(self.api.close)
            stack.callback(self._kill_all)
            self._start_etcd()
            self._start_api_server_with_crds()
            self._start_controller_manager()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def stop_api_server(self) -> None:
        kill(self._processes.pop("kube-apiserver"))

    def start_api_server(self) -> None:
        """Start it, always on the same port and data, and wait until it is ready."""
        self._start(
            "kube-apiserver",
            f"--etcd-servers=unix://{_ETCD_SOCKET}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",  # An endpoint cannot be a loopback address.
            f"--secure-port={self.port}",
            f"--service-cluster-ip-range={SERVICE_RANGE}",
            "--tls-cert-file=server.pem",
            "--tls-private-key-file=server.pem",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=signing.key",
            "--service-account-signing-key-file=signing.key",
            "--allow-privileged",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",  # As OpenShift does.
            *([] if self._service_accounts else ["--disable-admission-plugins=ServiceAccount"]),
            *self.audit.configure(),
            *self._extra_flags,
        )
        self._wait_until(lambda: self.api.request("GET", "/readyz") and self.api.get("Namespace", "default"))

    def restart_api_server(self) -> None:
        self.stop_api_server()
        self.start_api_server()

    def install_crds(self, definitions: Sequence[Object]) -> None:
        """Like `Api.install_crds`, but the garbage collector learns of them now rather than within 30 s."""
        kill(self._processes.pop("kube-controller-manager"))
        self.api.install_crds(definitions)
        self._start_controller_manager()

    def service_account_kubeconfig(self, name: str, namespace: str) -> Path:
        """A kubeconfig that acts as an existing ServiceAccount, with the rights that RBAC gives it."""
        path = self.api.path("ServiceAccount", name, namespace, "token")
        reply = self.api.request("POST", path, {"spec": {"expirationSeconds": 24 * 3600}})
        return self._write_kubeconfig(f"{namespace}.{name}.kubeconfig", reply["status"]["token"])

    def check(self) -> None:
        """Raise ProgramError if one of the programs has ended."""
        check_running(self._processes, self.directory)

    def _write_credentials(self) -> None:
        self.authority = trustme.CA()
        self.authority.cert_pem.write_to_path(self.directory / "ca.crt")
        server = self.authority.issue_cert(*_SERVER_NAMES)
        server.private_key_and_cert_chain_pem.write_to_path(self.directory / "server.pem")
        trustme.CA().private_key_pem.write_to_path(self.directory / "signing.key")
        tokens = {user: secrets.token_hex() for user in _USERS}
        rows = (f"{token},{user},{user},system:masters\n" for user, token in tokens.items())
        (self.directory / "tokens.csv").write_text("".join(rows))
        self.kubeconfig = self._write_kubeconfig("kubeconfig", tokens["admin"])
        self.operator_kubeconfig = self._write_kubeconfig("operator.kubeconfig", tokens["operator"])
        self._write_kubeconfig("controller-manager.kubeconfig", tokens["controller-manager"])

    def _write_kubeconfig(self, file_name: str, token: str) -> Path:
        authority = base64.b64encode((self.directory / "ca.crt").read_bytes()).decode()
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [
                {"name": "local", "cluster": {"server": self.url, "certificate-authority-data": authority}}
            ],
            "users": [{"name": "local", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
            "current-context": "local",
        }
        path = self.directory / file_name
        path.touch(0o600)
        path.write_text(json.dumps(config, indent=2))
        return path

    def _start_etcd(self) -> None:
        # etcd has no authentication, so it gets sockets in our private folder, which it names like hosts.
        self._start(
            "etcd",
            "--data-dir=etcd",
            f"--listen-client-urls=unix://{_ETCD_SOCKET}",
            f"--advertise-client-urls=unix://{_ETCD_SOCKET}",
            "--listen-peer-urls=unix://etcd:2380",
            "--unsafe-no-fsync",
        )
        self._wait_until((self.directory / _ETCD_SOCKET).exists)

    def _start_api_server_with_crds(self) -> None:
        etcd = self.directory / _ETCD_SOCKET
        new = [each for each in self._crds if not saved_crds.restore(etcd, each)]
        self.start_api_server()
        self.api.install_crds(new)
        self.api.wait_until_served(self._crds)
        for definition in new:
            saved_crds.save(etcd, definition)

    def _start_controller_manager(self) -> None:
        controllers = _CONTROLLERS + (_SERVICE_ACCOUNT_CONTROLLERS if self._service_accounts else ())
        self._start(
            "kube-controller-manager",
            "--kubeconfig=controller-manager.kubeconfig",
            f"--controllers={','.join([*controllers, *self._more_controllers])}",
            "--root-ca-file=ca.crt",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=1000",
            "--kube-api-burst=2000",
        )

    def _start(self, name: str, *flags: str) -> None:
        log = self.directory / f"{name}.log"
        self._processes[name] = spawn([program(name), *flags], log, cwd=self.directory)

    def _wait_until(self, condition: Callable[[], object]) -> None:
        def holds() -> object:
            self.check()
            try:
                return condition()
            except (ApiError, *UNREACHABLE) as error:
                raise AssertionError(f"the API server is not ready: {error}") from error

        eventually(holds, timeout=180, interval=0.1)

    def _kill_all(self) -> None:
        while self._processes:
            kill(self._processes.popitem()[1])
