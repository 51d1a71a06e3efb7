"""A kubeconfig's `cluster` and `user`, with the keys that kubectl honours and the faults that it refuses."""

import base64
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from rayreconcile_api.base import Json

_PLUGINS_GROUP = "client.authentication.k8s.io"
_EXEC_EXTENSION = f"{_PLUGINS_GROUP}/exec"


class _Entry(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value not in (None, "")}

    @classmethod
    def read(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given or {})
        except ValidationError as error:  # Its own text quotes the entry, secrets included.
            fault = error.errors()[0]
            key = ".".join(map(str, (cls.__name__.lower(), *fault["loc"])))
            raise ValueError(f"{key}: {fault['msg'].removeprefix('Value error, ')}") from None


class Variable(_Entry):
    name: str
    value: str = ""


class Exec(_Entry):
    model_config = ConfigDict(alias_generator=to_camel)

    api_version: str
    command: str
    args: list[str] = []
    env: list[Variable] = []
    install_hint: str = ""
    provide_cluster_info: StrictBool = False
    interactive_mode: Literal["Never", "IfAvailable", "Always"] = "IfAvailable"


class Extension(_Entry):
    name: str = ""
    extension: Any = None


class Cluster(_Entry):
    server: str
    tls_server_name: str = ""
    insecure_skip_tls_verify: StrictBool = False
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    proxy_url: str = ""
    disable_compression: StrictBool = False
    extensions: list[Extension] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.insecure_skip_tls_verify and (self.certificate_authority or self.certificate_authority_data):
            raise ValueError("insecure-skip-tls-verify and certificate-authority exclude each other")
        return self

    def authority(self, folder: Path) -> bytes:
        return _pem(
            "certificate-authority", self.certificate_authority, self.certificate_authority_data, folder
        )

    def for_plugin(self, authority: bytes) -> Json:
        """What `provideClusterInfo` passes on."""
        shared = {"server", "tls_server_name", "insecure_skip_tls_verify", "proxy_url", "disable_compression"}
        config = next((each.extension for each in self.extensions if each.name == _EXEC_EXTENSION), None)
        data = {"certificate-authority-data": base64.b64encode(authority).decode()} if authority else {}
        return (
            self.model_dump(include=shared, by_alias=True, exclude_defaults=True) | data | {"config": config}
        )


class User(_Entry):
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    token: str = ""
    token_file: str = Field("", alias="tokenFile")
    username: str = ""
    password: str = ""
    auth_provider: Json | None = None
    exec: Exec | None = None
    as_user: str = Field("", alias="as")
    as_uid: str = ""
    as_groups: list[str] = []
    as_user_extra: dict[str, list[str]] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.as_uid or self.as_groups or self.as_user_extra) and not self.as_user:
            raise ValueError("as-uid, as-groups and as-user-extra need the key as")
        if self.token and (self.username or self.password):
            raise ValueError("token and username exclude each other")
        if self.exec and self.auth_provider:
            raise ValueError("exec and auth-provider exclude each other")
        return self

    @property
    def plugin(self) -> Exec | None:
        """Credentials that are written out outrank it."""
        certificate = self.client_certificate or self.client_certificate_data
        return None if self.token or self.token_file or self.username or certificate else self.exec

    @property
    def impersonation(self) -> tuple[tuple[str, str], ...]:
        headers = [
            ("User", self.as_user),
            ("Uid", self.as_uid),
            *(("Group", each) for each in self.as_groups),
        ]
        for key, values in self.as_user_extra.items():
            headers += [(f"Extra-{quote(key, safe='')}", each) for each in values]
        return tuple((f"Impersonate-{name}", value) for name, value in headers if value)

    def key_pair(self, folder: Path) -> tuple[bytes, bytes]:
        certificate = _pem(
            "client-certificate", self.client_certificate, self.client_certificate_data, folder
        )
        key = _pem("client-key", self.client_key, self.client_key_data, folder) if certificate else b""
        if certificate and not key:
            raise ValueError("client-certificate needs client-key or client-key-data")
        return certificate, key


def _pem(key: str, file: str, data: str, folder: Path) -> bytes:
    if file and data:
        raise ValueError(f"{key} and {key}-data exclude each other")
    try:
        content = (folder / file).read_bytes() if file else base64.b64decode(data)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {key}{'' if file else '-data'}: {error}") from None
    if (file or data) and b"-----BEGIN " not in content:
        raise ValueError(f"{key}{'' if file else '-data'} holds no PEM")
    return content
