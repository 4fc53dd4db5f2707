"""Walks folders as git would."""

import os
import re
from collections.abc import Callable, Iterator

from pathspec import GitIgnoreSpec

_NEVER = frozenset({".git", ".hg", ".tox", ".venv", "__pycache__", "node_modules", "site-packages"})


class _Ignores:
    """One .gitignore file."""

    def __init__(self, folder: str, lines: list[str]) -> None:
        self._start = len(os.path.join(folder, ""))
        self._spec = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
        # A pattern cannot match a path that lacks its longest plain part, and most paths lack them all.
        parts = [
            max(re.split(r"\[.*\]|[*?/\\!\s]", line), key=len) for line in lines if line.strip()[:1] not in ("", "#")
        ]
        self._may_match = re.compile("|".join(map(re.escape, parts)) or "(?!)").search

    def verdict(self, path: str) -> bool | None:
        below = path[self._start :]
        return self._spec.check_file(below).include if self._may_match(below) else None


def files_in(folder: str, is_excluded: Callable[[str], bool]) -> Iterator[str]:
    """The files below a folder that no .gitignore rules out, in a stable order."""
    return _walk(os.path.normpath(folder), _inherited(os.path.abspath(folder)), is_excluded)


def _walk(folder: str, inherited: list[_Ignores], is_excluded: Callable[[str], bool]) -> Iterator[str]:
    whole = os.path.abspath(folder)
    nearest_first = _ignores_in(whole) + inherited
    prefix, whole_prefix = "" if folder == "." else os.path.join(folder, ""), os.path.join(whole, "")
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        is_folder = entry.is_dir(follow_symlinks=False)
        name = entry.name + "/" * is_folder
        if entry.name in _NEVER or _is_ignored(whole_prefix + name, nearest_first) or is_excluded(prefix + name):
            continue
        if is_folder:
            yield from _walk(prefix + entry.name, nearest_first, is_excluded)
        elif entry.is_file():
            yield prefix + name


def _is_ignored(path: str, nearest_first: list[_Ignores]) -> bool:
    for ignores in nearest_first:
        if (verdict := ignores.verdict(path)) is not None:
            return verdict
    return False


def _inherited(folder: str) -> list[_Ignores]:
    found: list[_Ignores] = []
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return []
        folder = os.path.dirname(folder)
        found += _ignores_in(folder)
    return found


def _ignores_in(folder: str) -> list[_Ignores]:
    path = os.path.join(folder, ".gitignore")
    if not os.path.isfile(path):
        return []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return [_Ignores(folder, file.read().splitlines())]


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:  # git passes over these too
        return False
    return True
