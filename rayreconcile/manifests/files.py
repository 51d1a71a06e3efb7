"""The Kubernetes objects in a file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from rayreconcile.limits import MAX_SIZE
from rayreconcile.manifests.errors import TOO_LARGE, ManifestError
from rayreconcile.manifests.text import documents


def read_documents(path: str | Path) -> list[dict[str, Any]]:
    """Its objects in order, with each `List` replaced by its items. Any failure is a `ManifestError`."""
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise ManifestError(f"cannot be read: {error.strerror}", file=str(path)) from None


def read_stream(file: BinaryIO, name: str) -> list[dict[str, Any]]:
    try:
        text = _decoded(file.read(MAX_SIZE + 1))
        return [each for line, value in documents(text) for each in _objects(value, line)]
    except ManifestError as error:
        raise ManifestError(error.cause, error.line, name) from None


def _decoded(data: bytes) -> str:
    if len(data) > MAX_SIZE:
        raise ManifestError(TOO_LARGE)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ManifestError(f"not valid {error.encoding.upper()}; save the file as UTF-8", line) from None


def _objects(value: Any, line: int) -> Iterator[dict[str, Any]]:
    if not isinstance(value, dict):
        found = (
            "a list"
            if isinstance(value, list)
            else "a single value (a key ends in a colon and a plain space)"
        )
        raise ManifestError(f"expected an object with `apiVersion` and `kind`, but found {found}", line)
    kind = value.get("kind")
    if not (isinstance(kind, str) and kind.endswith("List") and "items" in value):
        yield value
        return
    if not isinstance(value["items"], list | None):
        raise ManifestError(f"the `items` of a {kind} must be a list", line)
    # The API server leaves the type out of the items of a list such as a PodList.
    implied = (
        {} if kind == "List" else {"apiVersion": value.get("apiVersion"), "kind": kind.removesuffix("List")}
    )
    for item in value["items"] or ():
        yield from _objects(implied | item if isinstance(item, dict) else item, line)
