"""Turns a YAML parser's events into JSON values, within the limits on depth and aliases."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from rayreconcile.limits import MAX_ALIASED, MAX_DEPTH
from rayreconcile.manifests import scalars
from rayreconcile.manifests.errors import TOO_ALIASED, TOO_DEEP, ManifestError


class Document(NamedTuple):
    line: int
    value: Any


class _Measured(NamedTuple):
    value: Any
    """Held, so that no other object gets its `id`."""
    size: int
    """What an alias of it counts towards the limit."""
    height: int
    """The levels of mappings and lists in it."""


def yaml_documents(text: str) -> Iterator[Document]:
    """An alias is the very object that its anchor names, so the work depends on the text's length alone."""
    try:
        yield from _Builder(yaml.parse(text, Loader=yaml.CSafeLoader)).documents()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise ManifestError(f"the character U+{error.character:04X} is not allowed", line) from None
    except UnicodeEncodeError as error:
        raise ManifestError("not valid Unicode", text.count("\n", 0, error.start) + 1) from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> ManifestError:
    cause = str(error.problem)
    if error.problem_mark and "cannot start any token" in cause:
        character = text[error.problem_mark.index]
        cause = (
            "a tab, where YAML needs spaces" if character == "\t" else f"{character!r} cannot start a value"
        )
    elif error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return ManifestError(cause, error.problem_mark.line + 1 if error.problem_mark else None)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, Any] = {}
        self._measured: dict[int, _Measured] = {}
        self._aliased = 0

    def documents(self) -> Iterator[Document]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._anchors.clear()
                yield Document(_line(event), self._value(event, 0))

    def _value(self, event: yaml.Event, depth: int) -> Any:
        value = self._node(event, depth)
        try:
            return scalars.json_number(value) if type(value) in (int, float) else value
        except ValueError as error:
            raise ManifestError(str(error), _line(event)) from None

    def _key(self, event: yaml.Event, depth: int) -> str:
        key = self._node(event, depth)
        try:
            return scalars.json_key(key)
        except ValueError as error:
            raise ManifestError(str(error), _line(event)) from None

    def _node(self, event: Any, depth: int) -> Any:
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                cause = f"the alias *{event.anchor} has no complete anchor before it in its document"
                raise ManifestError(cause, _line(event))
            return self._alias(self._anchors[event.anchor], depth, _line(event))
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        elif depth >= MAX_DEPTH:
            raise ManifestError(TOO_DEEP, _line(event))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if isinstance(event, yaml.ScalarEvent) and event.value == "<<" and event.implicit[0]:
                # Unlike the YAML standard, Kubernetes lets a merge override the keys above it.
                mapping |= _merged(self._value(next(self._events), depth), _line(event))
            else:
                key = self._key(event, depth)
                mapping[key] = self._value(next(self._events), depth)
        return mapping

    def _alias(self, value: Any, depth: int, line: int) -> Any:
        measured = self._measure(value)
        self._aliased += measured.size
        if self._aliased > MAX_ALIASED:
            raise ManifestError(TOO_ALIASED, line)
        if depth + measured.height > MAX_DEPTH:
            raise ManifestError(TOO_DEEP, line)
        return value

    def _measure(self, value: Any) -> _Measured:
        if not isinstance(value, dict | list):
            return _Measured(value, 1 + (len(value) // 64 if isinstance(value, str) else 0), 0)
        if id(value) not in self._measured:
            parts = list(map(self._measure, (*value, *value.values()) if isinstance(value, dict) else value))
            height = 1 + max((each.height for each in parts), default=0)
            self._measured[id(value)] = _Measured(value, 1 + sum(each.size for each in parts), height)
        return self._measured[id(value)]


def _scalar(event: yaml.ScalarEvent) -> scalars.Scalar:
    if event.tag is None:
        return scalars.resolve(event.value) if event.implicit[0] else event.value
    try:
        return scalars.resolve_tagged(event.value, event.tag)
    except ValueError as error:
        raise ManifestError(str(error), _line(event)) from None


def _merged(value: Any, line: int) -> dict[str, Any]:
    sources = value if isinstance(value, list) else [value]
    if not all(isinstance(source, dict) for source in sources):
        raise ManifestError("`<<` takes a mapping or a list of mappings", line)
    return {key: item for source in reversed(sources) for key, item in source.items()}
