"""Walks folders as git would."""

import os
from collections.abc import Callable, Iterator

from pathspec import GitIgnoreSpec

_NEVER = frozenset({".git", ".hg", ".tox", ".venv", "__pycache__", "node_modules", "site-packages"})
_Rules = list[tuple[str, GitIgnoreSpec]]


def files_in(folder: str, is_excluded: Callable[[str], bool]) -> Iterator[str]:
    """The files below a folder that no .gitignore rules out, in a stable order."""
    return _walk(os.path.normpath(folder), _inherited(os.path.abspath(folder)), is_excluded)


def _walk(folder: str, rules: _Rules, is_excluded: Callable[[str], bool]) -> Iterator[str]:
    rules = rules + _rules_in(os.path.abspath(folder))
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path, is_folder = os.path.normpath(entry.path), entry.is_dir(follow_symlinks=False)
        ending = "/" if is_folder else ""
        if entry.name in _NEVER or _is_ignored(os.path.abspath(path) + ending, rules) or is_excluded(path + ending):
            continue
        if is_folder:
            yield from _walk(path, rules, is_excluded)
        elif entry.is_file():
            yield path


def _is_ignored(path: str, rules: _Rules) -> bool:
    for base, spec in reversed(rules):
        verdict = spec.check_file(path[len(base) :].lstrip(os.sep)).include
        if verdict is not None:
            return verdict
    return False


def _inherited(folder: str) -> _Rules:
    rules: _Rules = []
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return []
        folder = os.path.dirname(folder)
        rules = _rules_in(folder) + rules
    return rules


def _rules_in(folder: str) -> _Rules:
    path = os.path.join(folder, ".gitignore")
    if not os.path.isfile(path):
        return []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return [(folder, GitIgnoreSpec.from_lines(line for line in file.read().splitlines() if _is_pattern(line)))]


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:  # git passes over these too
        return False
    return True
