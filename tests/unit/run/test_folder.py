"""What is uploaded."""

import io
import os
import shutil
import subprocess
import zipfile

import pytest

from rayreconcile.run.folder import LARGEST_UPLOAD, pack
from rayreconcile.run.terminal import RunError

FILES = (
    *("main.py", "a.log", "keep.log", ".env", "build/out.o", "build/keep.log", "data/big.csv", "data/keep"),
    *("sub/a.log", "sub/build/x", "sub/data/y", "sub/main.py", "sub/deep/z.py", "my file", "#note", "é.txt"),
)
IGNORED = {
    "nothing": {},
    "by name, at any depth": {".gitignore": "*.log\n.env\n"},
    "an exception": {".gitignore": "*.log\n!keep.log\n"},
    "no exception within an ignored folder": {".gitignore": "build/\n!keep.log\n"},
    "an exception among a folder's files": {".gitignore": "data/*\n!data/keep\n"},
    "all within a folder, but one": {".gitignore": "data/**\n!data/keep\nmain.py/\n"},
    "a folder's return brings back no ignored file": {".gitignore": "*.log\n!/sub\n!build/\n"},
    "anchored": {".gitignore": "/build\n/main.py\n**/deep/*.py\n"},
    "all but some": {".gitignore": "*\n!*/\n!*.py\n"},
    "a deeper file outranks": {".gitignore": "*.log\n", "sub/.gitignore": "!a.log\n/data\n"},
    "a deeper file brings a folder back": {".gitignore": "build/\n", "sub/.gitignore": "!build/\n"},
    "escapes, spaces and comments": {".gitignore": "# main.py\n\\#note\nmy file  \né.*\n\n"},
    "as Notepad saves it": {".gitignore": "\ufeff.env\r\nbuild/\r\n*.log"},
    "malformed lines": {".gitignore": "!\nfoo\\\n[z-a]\n.env\n"},
    "the repository's own list": {".git/info/exclude": "*.csv\nz.py\n"},
}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def packed(folder):
    return zipfile.ZipFile(io.BytesIO(pack(folder).content))


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
@pytest.mark.parametrize("rules", IGNORED.values(), ids=IGNORED.keys())
def test_it_leaves_out_what_git_does(tmp_path, rules):
    def git(folder, *arguments):
        command = ["git", "-c", f"core.excludesFile={os.devnull}", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True)

    git(tmp_path, "init", "--quiet", "--template=")
    fill(tmp_path, dict.fromkeys(FILES, "") | rules)
    for folder in (tmp_path, tmp_path / "sub"):
        expected = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        assert sorted(packed(folder).namelist()) == sorted(expected)


@pytest.mark.parametrize("rule", ["scratch/", "scratch/**", "*"])
def test_a_scratch_folder_that_its_repository_ignores_is_uploaded_without_its_secrets(tmp_path, rule):
    files = dict.fromkeys((".git/HEAD", "scratch/try/main.py", "scratch/try/.env"), "")
    fill(tmp_path, files | {".gitignore": f".env\n{rule}"})
    assert packed(tmp_path / "scratch/try").namelist() == ["main.py"]


def test_rayignore_outranks_gitignore_and_environments_stay_here(tmp_path):
    rules = {".gitignore": "*.bin\n.*", ".rayignore": "!weights.bin\nnotes.md"}
    others = ("weights.bin", "other.bin", "notes.md", "any/pyvenv.cfg", "any/lib/x.py", "__pycache__/m.pyc")
    fill(tmp_path, rules | dict.fromkeys(others, ""))
    assert packed(tmp_path).namelist() == ["weights.bin"]


def test_rayignore_also_outranks_a_deeper_gitignore(tmp_path):
    rules = {".rayignore": "!weights.bin\nnotes.md\n.*", "models/.gitignore": "/weights.bin\n!notes.md"}
    fill(tmp_path, rules | {"models/weights.bin": "", "models/notes.md": ""})
    assert packed(tmp_path).namelist() == ["models/weights.bin"]


def test_links_are_followed_and_modes_kept(tmp_path):
    fill(tmp_path, {"shared/lib.py": "shared", "job/go.sh": "echo"})
    job = tmp_path / "job"
    (job / "go.sh").chmod(0o700)
    for name, target in {"lib": "../shared", "loop": ".", "broken": "nowhere", "self": "self"}.items():
        (job / name).symlink_to(target)
    os.mkfifo(job / "pipe")
    archive = packed(job)
    modes = {each.filename: each.external_attr >> 16 & 0o777 for each in archive.infolist()}
    assert (modes, archive.read("lib/lib.py")) == ({"go.sh": 0o755, "lib/lib.py": 0o644}, b"shared")


def test_the_name_follows_the_content_alone(tmp_path):
    fill(tmp_path, {"main.py": "one"})
    first = pack(tmp_path).name
    os.utime(tmp_path / "main.py", (0, 0))
    assert pack(tmp_path).name == first
    fill(tmp_path, {"main.py": "two"})
    assert pack(tmp_path).name != first


def test_a_large_folder_is_refused_with_its_largest_files(tmp_path):
    sizes = {"data/a.bin": 30, "data/b.bin": 40, "model.pt": 50, "ignored.pt": 900}
    fill(tmp_path, dict.fromkeys(sizes, "") | {".gitignore": "ignored.pt"})
    for name, size in sizes.items():
        os.truncate(tmp_path / name, size * LARGEST_UPLOAD // 100)
    with pytest.raises(RunError) as raised:
        pack(tmp_path)
    lines = [" ".join(each.split()) for each in str(raised.value).splitlines()]
    assert lines[0] == "the folder holds 120 MiB, and an upload must be under 100 MiB."
    assert lines[2:5] == ["50 MiB model.pt", "40 MiB data/b.bin", "30 MiB data/a.bin"]
    assert "70 MiB data/" in lines


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [(".gitignore", ".env".encode("utf-16"), "Save it as UTF-8"), ("caf\udce9", b"", "Rename the file")],
)
def test_what_is_not_utf8_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RunError, match=message):
        pack(tmp_path)
