"""Packs a folder as Ray takes a working directory, without the files that git ignores."""

import hashlib
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from rayreconcile.run.terminal import RunError, size_text

LARGEST_UPLOAD = 100 * 2**20
"""Ray's dashboard takes no larger request."""
_NEVER_UPLOADED = (".git", "__pycache__")
_NAMED = 5


@dataclass(frozen=True)
class _Rule:
    """A line of an ignore file. The last that matches decides, and those of Ray's files come last."""

    base: Path
    pattern: GitIgnoreSpecPattern
    folders_only: bool
    is_rays: bool


@dataclass(frozen=True, repr=False)
class Package:
    content: bytes
    files: frozenset[str]

    @property
    def name(self) -> str:
        """The same for the same files, so that a cluster which has them needs no upload."""
        return f"_ray_pkg_{hashlib.sha256(self.content).hexdigest()[:32]}.zip"

    def __str__(self) -> str:
        count = len(self.files)
        return f"{count} file{'' if count == 1 else 's'}, {size_text(len(self.content))} packed"

    def lacks(self, argument: str) -> bool:
        """Whether an argument of the command seems to name a file, which the job will not find."""
        path = Path(os.path.normpath(argument))
        if path.is_absolute():  # The image may have it, unless it is in our folder.
            return path.is_relative_to(Path.cwd()) and is_file(path)
        is_script = re.fullmatch(r"[\w./][-\w./]*\.py", argument)
        return bool(is_script or is_file(path)) and path.as_posix() not in self.files


def pack(folder: Path) -> Package:
    """The folder as it is now, however long the job then waits."""
    try:
        sizes = {path.relative_to(folder): path.stat().st_size for path in files_in(folder)}
        _refuse_if_large(sum(sizes.values()), sizes)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name in sizes:
                _add(archive, folder, name)
    except OSError as error:
        cure = "Name it in .gitignore or .rayignore to leave it out"
        raise RunError(f"cannot read {error.filename}: {error.strerror}. {cure}") from None
    _refuse_if_large(packed.tell(), sizes)
    return Package(packed.getvalue(), frozenset(name.as_posix() for name in sizes))


def is_file(argument: str | Path) -> bool:
    return os.path.isfile(argument)  # noqa: PTH113 - pathlib raises for an argument that is too long.


def files_in(folder: Path) -> Iterator[Path]:
    return _walk(folder, _inherited_rules(folder), ())


def _walk(folder: Path, rules: Sequence[_Rule], above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, since the cluster has nothing for them to point to."""
    if (real := folder.resolve()) in above:
        return
    rules = _with_own_rules(rules, folder)
    for path in sorted(folder.iterdir()):
        if path.name in _NEVER_UPLOADED or _is_ignored(path, rules):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            yield from _walk(path, rules, (*above, real))


def _inherited_rules(folder: Path) -> list[_Rule]:
    """Those of the repository above the folder, except any that ignores it whole, as a scratch folder."""
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if root is None:
        return []
    rules = list(_rules_in(root / ".git/info/exclude", root))
    for name in folder.relative_to(root).parts:
        rules = _with_own_rules(rules, root)
        if _is_ignored(root := root / name, rules):
            rules = [rule for rule in rules if not _is_ignored(root, [rule])]
    return rules


def _with_own_rules(rules: Sequence[_Rule], folder: Path) -> list[_Rule]:
    own = (rule for name in (".gitignore", ".rayignore") for rule in _rules_in(folder / name, folder))
    return sorted([*rules, *own], key=lambda rule: rule.is_rays)


def _rules_in(file: Path, base: Path) -> Iterator[_Rule]:
    text = file.read_text("utf-8-sig", errors="surrogateescape") if file.is_file() else ""
    if "\0" in text:  # As PowerShell writes it. Matching nothing, it would let secrets be uploaded.
        raise RunError(f"{file} is not UTF-8, so git cannot read it either. Save it as UTF-8")
    for line in text.split("\n"):
        folders_only = line.rstrip().endswith("/")
        with suppress(ValueError, re.error):  # Git passes over a malformed pattern too.
            pattern = GitIgnoreSpecPattern(line.rstrip()[:-1] if folders_only else line)
            if pattern.include is not None:
                yield _Rule(base, pattern, folders_only, file.name == ".rayignore")


def _is_ignored(path: Path, rules: Sequence[_Rule]) -> bool:
    names = {base: path.relative_to(base).as_posix() for base in {rule.base for rule in rules}}
    for rule in reversed(rules):
        found = rule.pattern.match_file(names[rule.base])
        # The library's groups mark a match of a folder above, which was judged when we entered it.
        if found and not any(found.match.groups()) and (not rule.folders_only or path.is_dir()):
            return bool(rule.pattern.include)
    return False


def _add(archive: zipfile.ZipFile, folder: Path, name: Path) -> None:
    """Without its time, which would make equal files differ."""
    entry = zipfile.ZipInfo(name.as_posix())
    entry.external_attr = (0o100755 if (folder / name).stat().st_mode & 0o100 else 0o100644) << 16
    try:
        entry.filename.encode()
    except UnicodeEncodeError:
        raise RunError(f"the name {entry.filename!a} is not UTF-8. Rename the file, or ignore it") from None
    archive.writestr(entry, (folder / name).read_bytes(), zipfile.ZIP_DEFLATED, 1)


def _refuse_if_large(total: int, sizes: dict[Path, int]) -> None:
    if total < LARGEST_UPLOAD:
        return
    folders: Counter[str] = Counter()
    for name, size in sizes.items():
        if len(name.parts) > 1:
            folders[f"{name.parts[0]}/"] += size
    lines = [f"the folder holds {size_text(total)}, and an upload must be under {size_text(LARGEST_UPLOAD)}."]
    for what, largest in (("files", Counter(sizes)), ("folders", folders)):
        lines += [f"The largest {what}:"] if largest else []
        lines += [f"  {size_text(size):>10}  {name}" for name, size in largest.most_common(_NAMED)]
    raise RunError("\n".join([*lines, "Name what the job does not need in .gitignore or .rayignore."]))
