"""Finds the Ray resources in files, folders and standard input."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rayreconcile.crds.admission import MODELS, OLD_VERSION
from rayreconcile.manifests import ManifestError, read_documents
from rayreconcile.manifests.files import read_stream
from rayreconcile.plan.results import Plan
from rayreconcile.spelling import near_miss, suggesting
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCronJob
from rayreconcile_api.v1.common import API_VERSION, RayObject

_SUFFIXES = (".yaml", ".yml", ".json")
_STDIN = "standard input"


@dataclass(frozen=True)
class Entry:
    """A document of one of Ray's kinds, of which nothing else has been checked."""

    file: str
    number: int
    manifest: Json

    @property
    def model(self) -> type[RayObject]:
        return MODELS[self.manifest["kind"]]

    @property
    def name(self) -> str:
        prefix = stated(self.manifest, "generateName")
        return stated(self.manifest, "name") or (prefix and f"{prefix}xxxxx")

    def namespace(self, default: str) -> str:
        return stated(self.manifest, "namespace") or default

    def new_plan(self, default_namespace: str) -> Plan:
        name = f"{self.namespace(default_namespace)}/{self.name}" if self.name else f"(object {self.number})"
        return Plan(f"{self.manifest['kind']} {name}", self.file)


@dataclass
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    others: list[Json] = field(default_factory=list)
    """Objects of other kinds."""
    refused: list[Plan] = field(default_factory=list)

    def find(self, kind: str, namespace: str, name: str, default_namespace: str) -> Entry | None:
        wanted = (kind, namespace, name)
        for each in reversed(self.entries):
            if (each.manifest["kind"], each.namespace(default_namespace), each.name) == wanted:
                return each
        return None


def read_inputs(sources: Sequence[str], *, recursive: bool = False) -> Inputs:
    """A file that cannot be read hides nothing in the others."""
    inputs = Inputs()
    for source in sources:
        found = 0
        for file in _files(source, recursive):
            found += _add_file(inputs, file)
        if not found:
            cause = f"holds no objects in {', '.join(_SUFFIXES)} files" if _is_folder(source) else "is empty"
            inputs.refused.append(Plan("", _STDIN if source == "-" else source, errors=[cause]))
    return inputs


def stated(manifest: Json, metadata_field: str) -> str:
    metadata = manifest.get("metadata")
    value = metadata.get(metadata_field) if isinstance(metadata, dict) else None
    return value if isinstance(value, str) else ""


def _is_folder(source: str) -> bool:
    return source not in ("", "-") and os.path.isdir(source)  # noqa: PTH112 (Path raises on a long name)


def _files(source: str, recursive: bool) -> Iterator[str]:
    if not _is_folder(source):
        yield source
        return
    for path in sorted(Path(source).glob("**/*" if recursive else "*")):
        if path.suffix.lower() in _SUFFIXES and not path.is_dir():
            yield str(path)


def _add_file(inputs: Inputs, file: str) -> int:
    """Returns how many objects and errors it added."""
    name = _STDIN if file == "-" else file
    try:
        documents = read_stream(sys.stdin.buffer, name) if file == "-" else read_documents(file)
    except ManifestError as error:
        inputs.refused.append(Plan("", name, errors=[str(ManifestError(error.cause, error.line))]))
        return 1
    for number, document in enumerate(documents, 1):
        if faults := list(_type_faults(document)):
            known_as = stated(document, "name")
            resource = f"object {number}{f' ({known_as})' if known_as else ''}"
            inputs.refused.append(Plan(resource, name, errors=faults))
        elif document["apiVersion"].startswith("ray.io/"):
            inputs.entries.append(Entry(name, number, document))
        else:
            inputs.others.append(document)
    return len(documents)


def _type_faults(document: Json) -> Iterator[str]:
    version, kind = document.get("apiVersion"), document.get("kind")
    if not (version and kind and isinstance(version, str) and isinstance(kind, str)):
        for key in ("apiVersion", "kind"):
            if not (document.get(key) and isinstance(document[key], str)):
                typo = near_miss(key, document.keys() - {key})
                yield f"{key}: is required{f' (found {typo})' if typo else ''}"
        return
    meant = kind if kind in MODELS else near_miss(kind, MODELS)
    group = version.partition("/")[0].lower()
    if kind not in MODELS and group == "ray.io":
        yield f"kind: ray.io has no kind {kind!r}{suggesting(meant)}"
    # Another project may well have a kind of the same name, but hardly in such a group.
    ours = "." not in group or near_miss(group, ["ray.io"])
    served = (API_VERSION,) if MODELS.get(kind) is RayCronJob else (API_VERSION, OLD_VERSION)
    if kind in MODELS and ours and version not in served:
        yield f"apiVersion: there is no {kind} in {version}{suggesting(API_VERSION)}"
