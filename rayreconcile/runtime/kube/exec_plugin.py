"""Runs a kubeconfig's `exec` plugin as kubectl does.

kubernetes-asyncio's own run cannot tell a plugin of the cluster, and writes its certificate to disk.
"""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import anyio
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from rayreconcile.runtime.kube.entries import Exec
from rayreconcile_api.base import Json

RENEW_BEFORE = timedelta(minutes=5)


class Credential(BaseModel):
    token: str = ""
    certificate: str = Field("", alias="clientCertificateData")
    key: str = Field("", alias="clientKeyData")
    expiry: AwareDatetime | None = Field(None, alias="expirationTimestamp")


class _Reply(BaseModel):
    api_version: str = Field(alias="apiVersion")
    status: Credential


class ExecPlugin:
    def __init__(self, config: Exec, folder: Path) -> None:
        self._config = config
        self._command = str(folder / config.command) if os.sep in config.command else config.command
        self._last: Credential | None = None

    async def credential(self, cluster: Json) -> Credential:
        """The last one, for as long as it is known to be good."""
        last = self._last
        if not (last and last.expiry and datetime.now(UTC) < last.expiry - RENEW_BEFORE):
            last = self._last = self._parse(await self._run(cluster))
        return last

    async def _run(self, cluster: Json) -> bytes:
        config = self._config
        interactive = config.interactive_mode != "Never" and bool(sys.stdin and sys.stdin.isatty())
        if config.interactive_mode == "Always" and not interactive:
            raise ValueError("exec.interactiveMode is Always, and standard input is no terminal")
        spec = {"interactive": interactive} | ({"cluster": cluster} if config.provide_cluster_info else {})
        question = json.dumps({"apiVersion": config.api_version, "kind": "ExecCredential", "spec": spec})
        variables = {each.name: each.value for each in config.env} | {"KUBERNETES_EXEC_INFO": question}
        try:
            ended = await anyio.run_process(
                [self._command, *config.args],
                env=os.environ | variables,
                stdin=None if interactive else subprocess.DEVNULL,
                stderr=None if interactive else subprocess.PIPE,
                check=False,
            )
        except OSError as error:
            hint = " ".join(config.install_hint.split())
            cause = f"cannot run exec.command {self._command}: {error.strerror}"
            raise ValueError(f"{cause}. {hint}" if hint else cause) from None
        if ended.returncode:
            complaint = (ended.stderr or b"").decode(errors="replace").strip()
            raise ValueError(f"exec.command returned {ended.returncode}. {complaint}")
        return ended.stdout

    def _parse(self, output: bytes) -> Credential:
        try:
            reply = _Reply.model_validate_json(output)
        except ValidationError:  # Its text quotes the output, tokens included.
            raise ValueError("exec.command printed no ExecCredential") from None
        if reply.api_version != self._config.api_version:
            raise ValueError(f"exec.command answered in {reply.api_version}, which is not exec.apiVersion")
        return reply.status
