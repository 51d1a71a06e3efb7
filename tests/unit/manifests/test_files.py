import pytest

from rayreconcile.limits import MAX_SIZE
from rayreconcile.manifests import ManifestError, read_documents

PODS = [{"apiVersion": "v1", "kind": "Pod", "note": note} for note in ("é", "b")]
TEXT = "apiVersion: v1\nkind: Pod\nnote: é\n---\napiVersion: v1\nkind: Pod\nnote: b\n"
ITEMS = '[{"apiVersion": "v1", "kind": "Pod", "note": "é"}, {"apiVersion": "v1", "kind": "Pod", "note": "b"}]'

FILES = {
    "plain": TEXT.encode(),
    "from Notepad": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "from PowerShell": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "with empty documents and lists": f"---\n{TEXT}---\n---\nkind: List\nitems:\n".encode(),
    "a List": f"kind: List\nitems: {ITEMS}".encode(),
    "Lists in JSON": f'{{"kind": "List", "items": [{{"kind": "List", "items": {ITEMS}}}]}}'.encode(),
    "a list from the API server": "apiVersion: v1\nkind: PodList\nitems: [{note: é}, {note: b}]".encode(),
}


@pytest.mark.parametrize("data", FILES.values(), ids=list(FILES))
def test_every_form_gives_the_same_objects(tmp_path, data):
    (path := tmp_path / "pods").write_bytes(data)
    assert read_documents(path) == PODS


FAULTS = {
    "line 3: expected an object .* a list": b"a: 1\n---\n- b\n",
    "line 2: expected an object .* a single value": b'{"a": 1}\n2',
    "line 1: the `items` of a List must be a list": b"kind: List\nitems: 3",
    "line 2: not valid UTF-8": "a: 1\nb: é\n".encode("cp1252"),
    "line 3: a tab, where YAML needs spaces": "é: 😀\r\na:\r\n\tb: 1\r\n".encode("utf-8-sig"),
    "line 1: '`' cannot start a value": b"```yaml\na: 1\n```",
    "larger than the limit of 16 MiB": b"#" * (MAX_SIZE + 1),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_names_the_file(tmp_path, message):
    (path := tmp_path / "bad.yaml").write_bytes(FAULTS[message])
    with pytest.raises(ManifestError, match=f"bad.yaml: {message}"):
        read_documents(path)


def test_a_missing_file(tmp_path):
    with pytest.raises(ManifestError, match="absent: cannot be read: No such file"):
        read_documents(tmp_path / "absent")
