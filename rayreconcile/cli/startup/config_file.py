"""`--config`, and the flags that it stands in for."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from rayreconcile.cli.flags import near_miss
from rayreconcile.cli.startup.flags import FLAGS
from rayreconcile.cli.startup.messages import Note, StartupError, warning
from rayreconcile.manifests import ManifestError, read_documents
from rayreconcile_api.configuration import Configuration

_ENCODER_KEYS = ("log_stdout_encoder", "log_file_encoder")


def configuration(values: Mapping[str, Any], notes: list[Note]) -> Configuration:
    given = [flag for flag in FLAGS if flag.key and flag.name in values]
    from_flags = {flag.key: values[flag.name] for flag in given}
    if not (path := values.get("config")):
        if from_flags.get("probe_addr") == "":
            # Off as a flag, though the default as a key.
            from_flags["probe_addr"] = "0"
        return Configuration(**_nested(from_flags))
    config = _read(path, notes)
    # KubeRay takes the encoders from the flags even when there is a file.
    kept = {key: from_flags[key] for key in _ENCODER_KEYS if key in from_flags and not getattr(config, key)}
    notes.extend(
        warning(f"Ignoring --{flag.name}, because --config is given: set {_spelled(flag.key)} in {path}")
        for flag in given
        if flag.key not in kept
    )
    return config.model_copy(update=kept)


def _nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """A key with a dot names a field of a section."""
    fields: dict[str, Any] = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        (fields.setdefault(section, {}) if section else fields)[name] = value
    return fields


def _spelled(key: str) -> str:
    return ".".join(map(to_camel, key.split(".")))


def _read(path: str, notes: list[Note]) -> Configuration:
    try:
        first, *others = read_documents(path) or [{}]
        config = Configuration.model_validate(first)
    except ManifestError as error:
        raise StartupError(f"Bad configuration file {error}") from None
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise StartupError(f"Bad configuration file {path}: {faults}") from None
    if not first:
        notes.append(warning(f"{path} is empty, so every setting has its default"))
    if others:
        notes.append(warning(f"Ignoring all but the first document of {path}"))
    for prefix, section in (("", config), ("nodeEventForwarder.", config.node_event_forwarder)):
        keys = [to_camel(name) for name in type(section).model_fields]
        notes.extend(
            warning(f"Ignoring the unknown key {prefix + key!r} of {path}{near_miss(key, keys)}")
            for key in section.model_extra or ()
        )
    return config
