"""Turns `--pip` and requirements files into lines for the cluster's pip, which cannot read our files."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rayreconcile.run.terminal import RunError

_FILE_ENDINGS = (".txt", ".in", ".lock")

_RELATIVE = r"(?P<path>[^-/$:=\s][^:\s]*)(?:\s|$)"
_INCLUSION = re.compile(rf"(?:-r|--requirement)[\s=]*{_RELATIVE}")
_LOCATION = re.compile(rf"(?P<option>-[cef]|--constraint|--editable|--find-links)?[\s=]*{_RELATIVE}")
_LIKE_A_PATH = re.compile(r"^\.|/|\.(whl|zip|tar\.gz|toml)$")


def requirements(given: Iterable[str]) -> list[str]:
    """Each is a line of a requirements file, or the name of such a file."""
    lines: list[str] = []
    for each in given:
        is_file = each.lower().endswith(_FILE_ENDINGS) and not each.startswith("-")
        lines += requirements_in(each) if is_file else _expand(each, None, set())
    return lines


def requirements_in(file: str) -> list[str]:
    return list(_read(Path(file), set()))


def _read(file: Path, seen: set[Path]) -> Iterator[str]:
    try:
        data = file.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except (OSError, UnicodeDecodeError) as error:
        raise RunError(f"cannot read {file}: {getattr(error, 'strerror', 'save it as UTF-8')}") from None
    if file.resolve() in seen:
        return
    seen.add(file.resolve())
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        yield from _expand(re.sub(r"(^|\s)#.*", "", line).strip(), file, seen)


def _expand(line: str, file: Path | None, seen: set[Path]) -> Iterator[str]:
    if included := _INCLUSION.match(line):
        yield from _read((file.parent if file else Path()) / included["path"], seen)
    elif (found := _LOCATION.match(line)) and (found["option"] or _LIKE_A_PATH.search(found["path"])):
        raise RunError(
            f"{file or 'pip'}: {found['path']} is a path on this machine, which the cluster's pip cannot "
            "see. For a path in the upload, write ${RAY_RUNTIME_ENV_CREATE_WORKING_DIR}/ before it"
        )
    elif line:
        yield line
