"""YAML or JSON text as plain values."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rayreconcile.limits import LONGEST_EMBEDDED_YAML, MAX_DEPTH, MAX_SIZE
from rayreconcile.manifests.builder import Document, yaml_documents
from rayreconcile.manifests.errors import TOO_DEEP, TOO_LARGE, ManifestError
from rayreconcile.manifests.scalars import json_number

_CONTENT = re.compile(r"[^ \t\r\n]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def load_yaml(text: str) -> Any:
    """The first document that is not empty, or None. Kubernetes too ignores any that follow."""
    return next((document.value for document in documents(text)), None)


def load_embedded_yaml(text: str) -> Any:
    """For a field of an object. Aliases share their values, so the result must not be changed."""
    if len(text) > LONGEST_EMBEDDED_YAML:
        raise ManifestError(f"longer than the limit of {LONGEST_EMBEDDED_YAML:,} characters")
    return next((document.value for document in _sharing_documents(text)), None)


def load_yaml_documents(text: str) -> list[Any]:
    """Every document that is not empty."""
    return [document.value for document in documents(text)]


def documents(text: str) -> Iterator[Document]:
    """Aliases share nothing, so that a caller may edit one place without changing another."""
    return (Document(line, _copy(value)) for line, value in _sharing_documents(text))


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value


def _sharing_documents(text: str) -> Iterator[Document]:
    if len(text) > MAX_SIZE:
        raise ManifestError(TOO_LARGE)
    text = text.removeprefix("\ufeff")
    return (document for document in _parse(text) if document.value is not None)


def _parse(text: str) -> Iterator[Document]:
    # YAML cannot read all of JSON: not surrogate pairs, long keys, or one object after another.
    if text.lstrip().startswith("{"):
        # What is not JSON may be YAML's flow style, whose parser also names the line of any fault.
        with suppress(ValueError, OverflowError, RecursionError):
            return iter(list(_json_documents(text)))
    return yaml_documents(text)


def _json_documents(text: str) -> Iterator[Document]:
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while content := _CONTENT.search(text, end):
        line += text.count("\n", start, content.start())
        start = content.start()
        value, end = decoder.raw_decode(text, start)
        yield Document(line, _as_go_reads(value, 0))


def _as_go_reads(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if not isinstance(value, dict | list):
        return json_number(value) if type(value) in (int, float) else value
    if depth >= MAX_DEPTH:
        raise ManifestError(TOO_DEEP)
    if isinstance(value, list):
        return [_as_go_reads(item, depth + 1) for item in value]
    return {_as_go_reads(key, depth): _as_go_reads(item, depth + 1) for key, item in value.items()}
