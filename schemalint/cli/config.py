"""`schemalint.toml`, or `[tool.schemalint]` in pyproject.toml. Nothing in either makes code run."""

import os
import tomllib
import warnings
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from schemalint.errors import InvalidInput, UnknownModel, suggestion
from schemalint.findings import RANK, Finding
from schemalint.schema.values import Object
from schemalint.targets.catalog import BUILT_IN, Catalog

_KINDS: dict[str, type] = {
    "models": list,
    "include": list,
    "exclude": list,
    "fail-on": str,
    "ignore": list,
    "severity": dict,
    "aliases": dict,
    "targets": list,
    "baseline": str,
}
_KIND_NAMES: dict[type, str] = {list: "a list of strings", dict: "a table of strings", str: "a string"}
_SELECTORS = ("rule", "tool", "target", "path", "keyword")


class Config:
    def __init__(self, path: str | None = None, table: Object | None = None) -> None:
        self.path = path
        self.root = os.path.dirname(os.path.abspath(path)) if path else os.getcwd()
        table = table or {}
        self._validate(table)
        self.models: list[str] = [name.strip() for names in table.get("models", ()) for name in names.split(",")]
        self.fail_on: str = table.get("fail-on", "error")
        self.baseline = os.path.join(self.root, table["baseline"]) if "baseline" in table else None
        self._include = tuple(table.get("include", ()))
        self._exclude = tuple(table.get("exclude", ()))
        self._ignores = [{"rule": each} if isinstance(each, str) else each for each in table.get("ignore", ())]
        self._severities = table.get("severity", {})
        files = [os.path.join(self.root, each) for each in table.get("targets", ())]
        self.catalog = Catalog(files, table.get("aliases")) if files or "aliases" in table else BUILT_IN
        self._targets_meant = {
            each["target"]: self._meant_by(each["target"]) for each in self._ignores if "target" in each
        }

    def includes(self, path: str) -> bool:
        return self._matches(self._include, path)

    def excludes(self, path: str) -> bool:
        return self._matches(self._exclude, path)

    def applied_to(self, finding: Finding) -> Finding | None:
        """The finding with its configured severity; None if it is ignored."""
        for ignore in self._ignores:
            if all(self._selects(key, wanted, finding) for key, wanted in ignore.items()):
                return None
        severity = self._severities.get(finding.rule)
        return finding._replace(severity=severity) if severity else finding

    def _selects(self, key: str, wanted: str, finding: Finding) -> bool:
        if key == "path":
            return any(self._matches((wanted,), name or "") for name in (finding.file, finding.server))
        if key == "target" and finding.target in self._targets_meant[wanted]:
            return True
        actual = getattr(finding, key) or ""
        return any(each == wanted or fnmatchcase(each, wanted) for each in (actual, *actual.split("+")))

    def _meant_by(self, wanted: str) -> set[str]:
        """The targets that an `ignore` means if it names a model. One that can match nothing is pointed out."""
        names = self.catalog.files
        if all(any(fnmatchcase(name, part) for name in names) for part in wanted.split("+")):
            return set()
        try:
            target = self.catalog.resolve(wanted if "*" not in wanted else ())
        except UnknownModel:
            self._warn_of_no_match("target or model", wanted, names)
            return set()
        return {target.name, *(target.variant(variant).name for variant in ("strict", "protobuf", "json_schema"))}

    def _warn_of_no_match(self, what: str, wanted: str, known: Collection[str]) -> None:
        warnings.warn(
            f"{self.path}: `ignore` names {wanted!r}, which matches no {what}.{suggestion(wanted, known)}", stacklevel=1
        )

    def _matches(self, patterns: tuple[str, ...], path: str) -> bool:
        return bool(patterns and path) and _matcher(patterns)(
            os.path.relpath(path, self.root) + ("/" if path.endswith("/") else "")
        )

    def _validate(self, table: Object) -> None:
        for key, value in table.items():
            self._require_known("key", key, _KINDS)
            items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
            allowed = (str, dict) if key == "ignore" else (str,)
            if type(value) is not _KINDS[key] or not all(isinstance(item, allowed) for item in items):
                kind = _KIND_NAMES[_KINDS[key]]
                raise InvalidInput(f"{self.path}: `{key}` must be {kind}.")
        rules = list(table.get("severity", ()))
        for ignore in table.get("ignore", ()):
            ignore = {"rule": ignore} if isinstance(ignore, str) else ignore
            if not ignore or not all(isinstance(wanted, str) for wanted in ignore.values()):
                raise InvalidInput(f"{self.path}: an `ignore` table needs strings under {', '.join(_SELECTORS)}.")
            for key in ignore:
                self._require_known("key in `ignore`", key, _SELECTORS)
            rules += [ignore["rule"]] if "rule" in ignore else []
        for severity in (table.get("fail-on", "error"), *table.get("severity", {}).values()):
            self._require_known("severity", severity, RANK)
        for rule in rules:
            from schemalint.checks.registry import RULES

            if "*" not in rule or rule in table.get("severity", ()):
                self._require_known("rule", rule, RULES)
            elif not any(fnmatchcase(name, rule) for name in RULES):
                self._warn_of_no_match("rule", rule, RULES)

    def _require_known(self, what: str, word: str, known: Collection[str]) -> None:
        if word not in known:
            hint = suggestion(word, known) or (f" Known: {', '.join(known)}." if len(known) < 12 else "")
            raise InvalidInput(f"{self.path}: unknown {what} {word!r}.{hint}")


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns).match_file
    except ValueError as error:
        raise InvalidInput(f"In the configuration: {error}") from None


def load(path: str | None) -> Config:
    """The named file, or the nearest one from the working folder up to the repository's root."""
    if path:
        return Config(path, _table_in(path))
    folder = os.getcwd()
    while True:
        for name in ("schemalint.toml", "pyproject.toml"):
            candidate = os.path.relpath(os.path.join(folder, name))
            if os.path.isfile(candidate) and (table := _table_in(candidate)) is not None:
                return Config(candidate, table)
        if folder == os.path.dirname(folder) or os.path.exists(os.path.join(folder, ".git")):
            return Config()
        folder = os.path.dirname(folder)


def _table_in(path: str) -> Any:
    is_shared = os.path.basename(path) == "pyproject.toml"
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        content = tomllib.loads(text) if not is_shared or "tool.schemalint" in text or "[tool]" in text else {}
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return content.get("tool", {}).get("schemalint", None if is_shared else content)
