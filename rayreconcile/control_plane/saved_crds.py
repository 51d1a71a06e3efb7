"""Keeps installed CRDs, as etcd holds them, in the user's cache.

The API server takes about eight seconds to accept Ray's CRDs, and about one to start with them in its store.
"""

import base64
import gzip
import hashlib
import http.client
import json
import socket
import tempfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from rayreconcile.control_plane.api import Object
from rayreconcile.control_plane.programs import cache_directory, program

# After any of these, the definition is merely installed in the slow way.
_FAILURES = (OSError, EOFError, zlib.error, http.client.HTTPException, KeyError)


def restore(etcd: Path, definition: Object) -> bool:
    """Put it into the etcd at that socket, if this very definition was saved. Tells whether it was."""
    with suppress(*_FAILURES):
        value = gzip.decompress(_file(definition).read_bytes())
        _call(etcd, "put", key=_key(definition), value=value)
        return True
    return False


def save(etcd: Path, definition: Object) -> None:
    with suppress(*_FAILURES):
        value = base64.b64decode(_call(etcd, "range", key=_key(definition))["kvs"][0]["value"])
        file = _file(definition)
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(gzip.compress(value))
        Path(draft.name).replace(file)


def _file(definition: Object) -> Path:
    # Another build of the server may refuse the definition, or store it otherwise.
    server = program("kube-apiserver")
    identity = json.dumps([str(server), server.stat().st_mtime, definition], sort_keys=True)
    return cache_directory() / "crds" / f"{hashlib.sha256(identity.encode()).hexdigest()}.gz"


def _key(definition: Object) -> bytes:
    name = definition["metadata"]["name"]
    return f"/registry/apiextensions.k8s.io/customresourcedefinitions/{name}".encode()


def _call(etcd: Path, method: str, **fields: bytes) -> Any:
    body = json.dumps({name: base64.b64encode(value).decode() for name, value in fields.items()})
    with closing(http.client.HTTPConnection("localhost")) as connection:
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.settimeout(60)
        connection.sock.connect(str(etcd))
        connection.request("POST", f"/v3/kv/{method}", body)
        reply = connection.getresponse()
        if reply.status != 200:
            raise http.client.HTTPException(reply.status)
        return json.load(reply)
