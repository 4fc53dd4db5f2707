"""Findings that a project has accepted for now. An entry names no line, so it survives edits around it."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from schemalint.cli.output import json_text, utf8
from schemalint.errors import InvalidInput
from schemalint.findings import Finding
from schemalint.sources.files import read_bytes, write_atomically

_FIELDS = ("file", "tool", "target", "rule", "pointer", "keyword")
Entry = tuple[str | None, ...]


class Baseline:
    def __init__(self, path: str, may_be_new: bool) -> None:
        self.former_names: Mapping[str, str | None] = {}
        """What version 0.1.0 called the sources."""
        self.path = path
        self._folder = os.path.dirname(os.path.abspath(path))
        self._entries: list[Entry] = []
        if not os.path.exists(path):
            if may_be_new:
                return
            raise InvalidInput(f"{path}: no such baseline. Create it with --update-baseline.")
        try:
            content = json.loads(read_bytes(path))
            if content["version"] != 1:
                raise InvalidInput(f"{path}: this baseline was written by a newer schemalint.")
            self._entries = [tuple(entry[field] for field in _FIELDS) for entry in content["entries"]]
            hash(tuple(self._entries))  # refuses a field that is a list or an object
        except (ValueError, LookupError, TypeError):
            raise InvalidInput(f"{path} is not a schemalint baseline.") from None

    def new_among(self, findings: Sequence[Finding]) -> list[Finding]:
        known, new = Counter(self._entries), []
        for finding in findings:
            entry = next((each for each in self._spellings(finding) if known[each] > 0), self._entry(finding))
            known[entry] -= 1
            if known[entry] < 0:
                new.append(finding)
        return new

    def update(self, findings: Sequence[Finding], files: Collection[str], targets: Collection[str]) -> None:
        """What was not checked this time keeps its entries."""
        checked = set(map(self._relative, files))
        kept = [e for e in self._entries if (e[0] not in checked or e[2] not in targets) and not self._is_deleted(e[0])]
        renamed = {each for finding in findings for each in self._spellings(finding)}
        kept = [entry for entry in kept if entry not in renamed]
        self._write(kept + list(map(self._entry, findings)))

    def follow(self, before: Sequence[Finding], after: Sequence[Finding]) -> bool:
        """Accept, where a fix has moved them, the findings that were accepted. Returns whether any has moved."""
        new_kinds = {_kind(finding) for finding in self.new_among(before)}
        accepted_kinds = {_kind(finding) for finding in before} - new_kinds
        moved = [finding for finding in self.new_among(after) if _kind(finding) in accepted_kinds]
        kinds = set(map(_kind, moved))
        left = {self._entry(each) for each in before if _kind(each) in kinds} - set(map(self._entry, after))
        if moved:
            self._write([entry for entry in self._entries if entry not in left] + list(map(self._entry, moved)))
        return bool(moved)

    def _write(self, entries: list[Entry]) -> None:
        self._entries = sorted(entries, key=lambda entry: tuple(map(str, entry)))
        content = {
            "version": 1,
            "entries": [dict(zip(_FIELDS, entry, strict=True)) for entry in self._entries],
        }
        write_atomically(self.path, utf8(json_text(content)))

    def _entry(self, finding: Finding) -> Entry:
        return (
            self._relative(finding.server or finding.file or ""),
            *(getattr(finding, field) for field in _FIELDS[1:]),
        )

    def _spellings(self, finding: Finding) -> Iterator[Entry]:
        """The entries that a finding may have, in this version or an earlier one."""
        yield (entry := self._entry(finding))
        if former_name := self.former_names.get(finding.server or finding.file or ""):
            yield (former_name, *entry[1:])

    def _relative(self, name: str) -> str:
        return os.path.relpath(name, self._folder).replace(os.sep, "/") if os.path.exists(name) else name

    def _is_deleted(self, name: str | None) -> bool:
        is_file = bool(name) and ":" not in str(name) and name != "<stdin>"
        return is_file and not os.path.exists(os.path.join(self._folder, str(name)))


def _kind(finding: Finding) -> Entry:
    """All of a finding but its place."""
    return finding.tool, finding.target, finding.rule, finding.keyword, finding.message
