import pytest

from rayreconcile.cli.dev import main

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\n"
BAD_FILES = {
    "missing": (None, "cannot be read"),
    "empty": ("# nothing\n", "holds no objects"),
    "not YAML": ("a: [1\n", "line "),
    "no kind": (f"{POD}---\napiVersion: v1\n", "object 2 has no `kind`"),
    "empty metadata": ("apiVersion: v1\nkind: Pod\nmetadata:\n", "object 1 has no `metadata`"),
}


@pytest.mark.parametrize(("text", "cause"), BAD_FILES.values(), ids=BAD_FILES.keys())
def test_a_bad_file_is_named_before_anything_starts(tmp_path, capsys, text, cause):
    file = tmp_path / "bad.yaml"
    if text is not None:
        file.write_text(text)
    assert main(["-f", str(file)]) == 1
    assert capsys.readouterr().err.startswith(f"rayreconcile dev: {file}: {cause}")


def test_waiting_for_jobs_needs_a_job(tmp_path, capsys):
    (tmp_path / "pod.yaml").write_text(POD)
    assert main(["--until-jobs-finish", "-f", str(tmp_path / "pod.yaml")]) == 1
    assert "needs a RayJob" in capsys.readouterr().err
