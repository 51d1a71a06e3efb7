import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rayreconcile.limits import MAX_DEPTH, MAX_SIZE
from rayreconcile.manifests import ManifestError, load_embedded_yaml, load_yaml, load_yaml_documents
from tests.support.yaml_cases import REFUSED, VALUES


@pytest.mark.parametrize(("text", "value"), VALUES.items(), ids=list(VALUES))
def test_values_are_those_kubectl_reads(text, value):
    assert repr(load_yaml(f"case: {text}\n")["case"]) == repr(value)


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_a_refusal_names_the_line_and_the_cause(text, cause):
    with pytest.raises(ManifestError, match=f"^line 3: .*{cause}"):
        load_yaml(f"é: éééééééé\n\ncase: {text}\nlast: 1\n")


STREAMS = {
    "nothing": ("# a comment\n", []),
    "empty documents": ("---\n---\na: 1\n---\n# none\n---\nb: 2\n...\n---\n", [{"a": 1}, {"b": 2}]),
    "JSON with tabs": ('\ufeff{\r\n\t"a":\t[1.0, "on"]\r\n}\r\n', [{"a": [1, "on"]}]),
    "JSON objects in a row": ('{"a": 1}\n{"b": 2}', [{"a": 1}, {"b": 2}]),
    "JSON surrogates": (r'{"a": "\ud83d\ude00 \ud83d"}', [{"a": "😀 \ufffd"}]),
    "JSON and YAML": ('{"a": 1}\n---\nb: 2', [{"a": 1}, {"b": 2}]),
    "flow style": ("{a: on, b: [1,],}", [{"a": True, "b": [1]}]),
    "a number too long for Python": ("9" * 5000, ["9" * 5000]),
}


@pytest.mark.parametrize(("text", "expected"), STREAMS.values(), ids=list(STREAMS))
def test_documents(text, expected):
    assert repr(load_yaml_documents(text)) == repr(expected)
    assert load_yaml(text) == (expected[0] if expected else None)


def test_an_anchor_ends_with_its_document():
    with pytest.raises(ManifestError, match=r"line 3: the alias \*x"):
        load_yaml_documents("a: &x 1\n---\nb: *x")


def test_aliases_share_nothing():
    first, second = load_yaml("[&x {a: []}, *x]")
    first["a"].append(1)
    assert second == {"a": []}


def test_the_aliases_in_a_field_are_counted_but_not_expanded():
    def rows(count):
        return load_embedded_yaml(f"[&row [{'1,' * 499}], {'*row,' * count}]")

    assert len(set(map(id, rows(500)))) == 1
    with pytest.raises(ManifestError, match="aliases expand"):
        rows(501)


def chain(first, link, length):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {link.replace('*', f'*a{n}')}\n" for n in range(length)
    )


BOMBS = {
    "aliases of aliases": (chain("x", "[*, *, *, *, *, *, *, *, *]", 20), "aliases expand"),
    "a long string": (chain("x" * 100_000, "[*, *, *, *, *, *, *, *, *]", 3), "aliases expand"),
    "depth through aliases": (chain("x", "[*]", MAX_DEPTH + 1), "nested deeper"),
    "deep YAML": ("- " * 100_000, "nested deeper"),
    "deep brackets, which libyaml may refuse first": ("[" * 100_000, "nested deeper|nesting depth"),
    "deep JSON": ('{"a":' * (MAX_DEPTH + 1) + "1" + "}" * (MAX_DEPTH + 1), "nested deeper"),
    "JSON past Python's own limit": ('{"a":' * 100_000, "nested deeper"),
    "size": ("#" * (MAX_SIZE + 1), "16 MiB"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_limits(name):
    text, cause = BOMBS[name]
    with pytest.raises(ManifestError, match=cause):
        load_yaml(text)


def test_the_deepest_allowed_value_is_read():
    text = "[" * MAX_DEPTH + "]" * MAX_DEPTH
    assert load_yaml(text) == json.loads(text)


PIECES = [
    *"{}[]:,-?|>'\"#%\n\t\\ 01._ey\ud800",
    ": ",
    "- ",
    "&a ",
    "*a ",
    "<<",
    "---\n",
    "!!int ",
    "!!binary ",
    "! ",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_json_or_our_error(text):
    with suppress(ManifestError):
        values = load_yaml_documents(text)
        assert json.loads(json.dumps(values, allow_nan=False)) == values
